# By language and meaning, the words that designers put above a column or on a sheet. Case, spaces and hyphens do not
# count. Every language has every meaning, and no word has two.
en:
  id: [id]
  name: [name]
  description: [description, notes, note, text]
  level: [level, lvl, lv, class level, base level, starting level]
  class: [class, classes, build, archetype, playbook, career]
  features: [features, feature, class features, abilities]
  enemy: [enemy, enemies, monster, monsters, creature, creatures, foe, foes, bestiary]
  challenge: [cr, challenge, challenge rating]
  card: [card, cards, trait, traits, perk, perks, deck]
  item: [item, items, weapon, weapons, armors, armours, gear, equipment]
  move: [move, moves, skill, skills, spell, spells, technique, techniques, techs]
  character: [character, characters, hero, heroes, unit, units, roster, char, chars, players]
  cost: [cost, points]
  price: [price, buy price]
  effect: [effect, effects, modifiers]
  stat: [stat, stat id, attribute]
  add: [add, bonus, change, amount]
  value: [value]
  when: [when]
  requires: [requires]
  excludes: [excludes]
  enables: [enables]
  tags: [tags]
  max_ranks: [max ranks]
  bonus_type: [bonus type, modifier type]
  type: [type, element, category]
  slot: [slot]
  experience: [experience, exp, xp, total exp, total xp, total experience, experience points, exp reward, xp reward]
  to_next: [to next, to next level, exp to next, xp to next, exp to next level, xp to next level, next exp, next xp]
  money: [money, gold, gold reward]
  health: [health, hp, hit points, life, max hp, mhp, max health]
  mana: [mana, mp, max mp, mmp]
  attack: [attack, atk]
  defence: [defence, defense, def]
  damage: [damage, dmg, formula]
  heal: [heal, healing]
  target: [target, targets, targeting]
  hits: [hits]
  accuracy: [accuracy, hit chance]
  uses: [uses]
  growth: [growth, growths, growth rate, growth rates]
  total: [total, totals, sum, average]
ru: {
  id: [ид], name: [имя, название], description: [описание], level: [уровень, ур], class: [класс, классы],
  features: [умения, способности], enemy: [враг, враги, противник, монстр, монстры], challenge: [опасность],
  card: [карта, карты, черта], item: [предмет, предметы, оружие, снаряжение], move: [приём, прием, навык, навыки, заклинание, заклинания],
  character: [персонаж, персонажи, герой], cost: [стоимость, очки], price: [цена], effect: [эффект],
  stat: [характеристика, параметр], add: [бонус], value: [значение], when: [когда], requires: [требует],
  excludes: [исключает], enables: [позволяет], tags: [метки, теги], max_ranks: [макс рангов], bonus_type: [тип бонуса],
  type: [тип, стихия], slot: [слот], experience: [опыт], to_next: [до следующего, до следующего уровня],
  money: [деньги, золото], health: [здоровье, хп, оз], mana: [мана], attack: [атака], defence: [защита], damage: [урон],
  heal: [лечение], target: [цель], hits: [удары], accuracy: [точность], uses: [применения], growth: [рост, прирост],
  total: [итого, всего]}
de: {
  id: [id], name: [name], description: [beschreibung], level: [stufe], class: [klasse, klassen], features: [merkmale],
  enemy: [gegner], challenge: [herausforderung], card: [karte, karten], item: [gegenstand, gegenstände, waffe, waffen],
  move: [zauber, attacke, attacken], character: [charakter, charaktere, held], cost: [kosten], price: [preis],
  effect: [effekt], stat: [attribut], add: [bonus], value: [wert], when: [wenn], requires: [erfordert],
  excludes: [schließt aus], enables: [ermöglicht], tags: [schlagwörter], max_ranks: [max ränge], bonus_type: [bonusart],
  type: [typ], slot: [platz], experience: [erfahrung], to_next: [bis zur nächsten stufe], money: [geld],
  health: [lebenspunkte, trefferpunkte, leben], mana: [mana], attack: [angriff], defence: [verteidigung],
  damage: [schaden], heal: [heilung], target: [ziel], hits: [treffer], accuracy: [genauigkeit], uses: [anwendungen],
  growth: [wachstum], total: [summe, gesamt]}
fr: {
  id: [id], name: [nom], description: [description], level: [niveau], class: [classe], features: [capacités],
  enemy: [ennemi, ennemis, monstre, monstres], challenge: [dangerosité], card: [carte, cartes], item: [objet, objets, arme, armes],
  move: [sortilège, sorts, compétence, compétences], character: [personnage, personnages], cost: [coût], price: [prix], effect: [effet],
  stat: [caractéristique], add: [bonus], value: [valeur], when: [quand], requires: [requiert], excludes: [exclut],
  enables: [permet], tags: [étiquettes], max_ranks: [rangs max], bonus_type: [type de bonus], type: [type],
  slot: [emplacement], experience: [expérience], to_next: [niveau suivant], money: [argent], health: [pv, points de vie, vie],
  mana: [pm], attack: [attaque], defence: [défense], damage: [dégâts], heal: [soin, soins], target: [cible], hits: [coups],
  accuracy: [précision], uses: [utilisations], growth: [croissance], total: [total]}
es: {
  id: [id], name: [nombre], description: [descripción], level: [nivel], class: [clase, clases], features: [rasgos],
  enemy: [enemigo, enemigos, monstruo, monstruos], challenge: [desafío], card: [carta, cartas], item: [objeto, objetos, arma, armas],
  move: [movimiento, hechizo, hechizos, habilidad], character: [personaje, personajes], cost: [coste, costo], price: [precio],
  effect: [efecto], stat: [atributo], add: [bonificación], value: [valor], when: [cuando], requires: [requiere],
  excludes: [excluye], enables: [permite], tags: [etiquetas], max_ranks: [rangos máx], bonus_type: [tipo de bonificación],
  type: [tipo], slot: [ranura], experience: [experiencia], to_next: [siguiente nivel], money: [dinero, oro],
  health: [vida, salud], mana: [maná], attack: [ataque], defence: [defensa], damage: [daño], heal: [curación],
  target: [objetivo], hits: [golpes], accuracy: [precisión], uses: [usos], growth: [crecimiento], total: [total]}
it: {
  id: [id], name: [nome], description: [descrizione], level: [livello], class: [classe, classi], features: [privilegi],
  enemy: [nemico, nemici, mostro, mostri], challenge: [sfida], card: [carta], item: [oggetto, oggetti, arma, armi],
  move: [mossa, mosse, incantesimo], character: [personaggio, personaggi], cost: [costo], price: [prezzo], effect: [effetto],
  stat: [caratteristica], add: [bonus], value: [valore], when: [quando], requires: [richiede], excludes: [esclude],
  enables: [consente], tags: [etichette], max_ranks: [gradi max], bonus_type: [tipo di bonus], type: [tipo], slot: [slot],
  experience: [esperienza], to_next: [livello successivo], money: [denaro], health: [salute, punti ferita], mana: [mana],
  attack: [attacco], defence: [difesa], damage: [danno, danni], heal: [cura], target: [bersaglio], hits: [colpi],
  accuracy: [precisione], uses: [usi], growth: [crescita], total: [totale]}
pt: {
  id: [id], name: [nome], description: [descrição], level: [nível], class: [classe], features: [características],
  enemy: [inimigo, inimigos, monstro, monstros], challenge: [desafio], card: [carta], item: [item, itens, arma],
  move: [magia, magias, golpe], character: [personagem, personagens], cost: [custo], price: [preço], effect: [efeito],
  stat: [atributo], add: [bônus], value: [valor], when: [quando], requires: [requer], excludes: [exclui], enables: [permite],
  tags: [etiquetas], max_ranks: [graus máx], bonus_type: [tipo de bônus], type: [tipo], slot: [espaço],
  experience: [experiência], to_next: [próximo nível], money: [dinheiro, ouro], health: [vida, pontos de vida], mana: [mana],
  attack: [ataque], defence: [defesa], damage: [dano], heal: [cura], target: [alvo], hits: [acertos], accuracy: [precisão],
  uses: [usos], growth: [crescimento], total: [total]}
ja: {
  id: [id], name: [名前, 名称], description: [説明], level: [レベル], class: [クラス, 職業], features: [特徴],
  enemy: [敵, モンスター], challenge: [脅威度], card: [カード], item: [アイテム, 武器, 防具, 装備], move: [スキル, わざ, 呪文],
  character: [キャラクター, キャラ], cost: [コスト], price: [価格, 値段], effect: [効果], stat: [能力値], add: [ボーナス],
  value: [値], when: [条件], requires: [前提], excludes: [排他], enables: [解放], tags: [タグ], max_ranks: [最大ランク],
  bonus_type: [ボーナス種別], type: [タイプ, 種類], slot: [部位], experience: [経験値], to_next: [次のレベルまで],
  money: [ゴールド, お金], health: [体力, 最大hp], mana: [最大mp], attack: [攻撃, 攻撃力], defence: [防御, 防御力, 守備力],
  damage: [ダメージ], heal: [回復], target: [対象], hits: [攻撃回数], accuracy: [命中, 命中率], uses: [使用回数],
  growth: [成長, 成長率], total: [合計]}
zh: {
  id: [编号], name: [名称, 名字], description: [描述], level: [等级], class: [职业], features: [特性], enemy: [敌人, 怪物],
  challenge: [挑战等级], card: [卡牌], item: [物品, 道具, 装备, 武器], move: [技能, 法术], character: [角色], cost: [费用, 消耗],
  price: [价格], effect: [效果], stat: [属性], add: [加成], value: [数值], when: [条件], requires: [需求], excludes: [排斥],
  enables: [解锁], tags: [标签], max_ranks: [最大阶数], bonus_type: [加成类型], type: [类型], slot: [部位], experience: [经验, 经验值],
  to_next: [升级所需], money: [金币], health: [生命, 生命值], mana: [法力], attack: [攻击, 攻击力], defence: [防御, 防御力],
  damage: [伤害], heal: [治疗], target: [目标], hits: [攻击次数], accuracy: [命中, 命中率], uses: [使用次数], growth: [成长, 成长率],
  total: [合计]}
ko: {
  id: [id], name: [이름], description: [설명], level: [레벨], class: [직업], features: [특징], enemy: [적, 몬스터],
  challenge: [도전 지수], card: [카드], item: [아이템, 무기, 장비], move: [스킬, 기술], character: [캐릭터], cost: [비용], price: [가격],
  effect: [효과], stat: [능력치], add: [보너스], value: [값], when: [조건], requires: [요구], excludes: [제외], enables: [허용],
  tags: [태그], max_ranks: [최대 등급], bonus_type: [보너스 종류], type: [종류, 타입], slot: [슬롯], experience: [경험치],
  to_next: [다음 레벨까지], money: [골드], health: [체력], mana: [마나], attack: [공격, 공격력], defence: [방어, 방어력],
  damage: [피해, 데미지], heal: [회복], target: [대상], hits: [타수], accuracy: [명중, 명중률], uses: [사용 횟수],
  growth: [성장, 성장률], total: [합계]}
ar: {
  id: [المعرف], name: [الاسم], description: [الوصف], level: [المستوى, مستوى], class: [الفئة, فئة], features: [الميزات],
  enemy: [العدو, الأعداء, الوحش], challenge: [التحدي], card: [البطاقة], item: [الغرض, السلاح], move: [المهارة, التعويذة],
  character: [الشخصية], cost: [التكلفة], price: [السعر], effect: [التأثير], stat: [السمة], add: [المكافأة], value: [القيمة],
  when: [عندما], requires: [يتطلب], excludes: [يستثني], enables: [يتيح], tags: [الوسوم], max_ranks: [أقصى رتبة],
  bonus_type: [نوع المكافأة], type: [النوع], slot: [الخانة], experience: [الخبرة], to_next: [للمستوى التالي], money: [المال, الذهب],
  health: [الصحة], mana: [المانا], attack: [الهجوم], defence: [الدفاع], damage: [الضرر], heal: [الشفاء], target: [الهدف],
  hits: [الضربات], accuracy: [الدقة], uses: [الاستخدامات], growth: [النمو], total: [المجموع]}
