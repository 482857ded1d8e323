"""Files that are not UTF-8: the guess, its warning, and the `encoding` that stands in for it."""

import codecs
from pathlib import Path

import pytest

import rpglab
from rpglab.errors import RulesetError, RulesetWarning
from rpglab.schema.character_files import read_character
from rpglab.schema.document import Document
from rpglab.schema.save import save

# Any warning that a test does not expect fails it.
pytestmark = pytest.mark.filterwarnings("error")

# DOS's code page is never guessed, so only `encoding` gives its text.
DOS = "cp850"


def cells(document, table):
    return [row for _, row in document.grid(document.get(("tables", table, "file"))).rows]


@pytest.mark.parametrize(
    ("name", "page", "sample"),
    [
        ("Wojownik nosi ciężką zbroję", "cp1250", "ciężką"),
        ("Моя первая игра", "cp1251", "Моя"),
        ("Stärke – Mönch", "cp1252", "Stärke"),
        ("Πολεμιστής και μάγος", "cp1253", "Πολεμιστής"),
        ("Savaşçı ağır zırh giyer", "cp1254", "Savaşçı"),
        ("הלוחם לובש שריון כבד", "cp1255", "הלוחם"),
        ("المحارب والساحر", "cp1256", "المحارب"),
        ("Karotājs valkā smagas bruņas", "cp1257", "Karotājs"),
        ("นักรบสวมเกราะหนัก", "cp874", "นักรบสวมเกราะหนัก"),
        ("戦士と魔法使い", "cp932", "戦士と魔法使い"),
        ("전사와 마법사", "cp949", "전사와"),
        ("战士穿着重甲", "gb18030", "战士穿着重甲"),
        ("戰士穿著重甲", "big5", "戰士穿著重甲"),
    ],
)
def test_a_guess_warns_with_the_line_the_encoding_and_a_word(write, name, page, sample):
    file = write("a.yaml", f"format: 1\nname: {name}".encode(page))
    with pytest.warns(RulesetWarning) as caught:
        assert Document.load(file).data["name"] == name
    [warning] = caught
    assert f"a.yaml, line 2: This file is not UTF-8, and was read as {page}: `{sample}`" in str(
        warning.message
    )
    assert "`encoding=" in str(warning.message)


def test_a_last_letter_is_not_taken_for_damaged_utf_8(write):
    with pytest.warns(RulesetWarning, match="`Café`"):
        assert Document.load(write("a.yaml", "name: Café".encode("cp1252"))).data["name"] == "Café"


@pytest.mark.parametrize("encoding", [None, DOS])
@pytest.mark.parametrize("saved_as", ["utf-8", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"])
def test_a_byte_order_mark_decides(write, saved_as, encoding):
    file = write("a.yaml", "\ufeffname: Pícaro\n".encode(saved_as))
    assert rpglab.load(file, encoding=encoding).name == "Pícaro"


@pytest.mark.parametrize(
    ("content", "encoding", "words"),
    [
        ("name: Моя игра\n# да".encode()[:-1], None, "line 2: This is not utf-8"),
        (codecs.BOM_UTF8 + b"format: 1\nname: Caf\xe9 noir\n", None, "line 2: This is not utf-8"),
        (codecs.BOM_UTF8 + b"format: 1\nname: Caf\xe9 noir\n", "cp1252", "line 2: This is not utf-8"),
        ("format: 1\nname: a".encode("utf-16")[:-1], None, "line 2: This is not utf-16"),
        (b"format: 1\nname: a\x81b\n", "cp1252", "line 2: This is not cp1252"),
        ("name: a\n".encode("utf-16-le"), None, "line 1: This file is not plain text, or is UTF-16 with no"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", None, "line 1: This file is not plain text"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", DOS, "line 3: This file is not plain text"),
        (b"format: 1\nname: a\0\n", None, "line 2: This file is not plain text"),
    ],
)
def test_what_is_not_text_is_refused_with_its_line(write, content, encoding, words):
    with pytest.raises(RulesetError, match=f"a.yaml, {words}"):
        Document.load(write("a.yaml", content), encoding=encoding)


def test_utf_16_with_no_mark_can_be_named(write):
    file = write("a.yaml", "name: Rogue\n".encode("utf-16-le"))
    assert Document.load(file, encoding="utf-16-le").data["name"] == "Rogue"


def test_an_encoding_serves_every_file_that_is_not_utf_8(write):
    write("base.yaml", "description: Bárbaro\ntables: {a: {file: a.csv}}\n".encode(DOS))
    write("a.csv", "level,title\n1,Clérigo\n".encode(DOS))
    write("b.csv", "level,title\n1,Dueño\n".encode(DOS))
    document = Document.load(write("top.yaml", "extends: base.yaml\nname: Pícaro\n"), encoding=DOS)
    assert (document.data["name"], document.data["description"]) == ("Pícaro", "Bárbaro")
    assert cells(document, "a") == [("1", "Clérigo")]
    assert cells(document.edit({"tables.b.file": "b.csv"}), "b") == [("1", "Dueño")]


def test_an_encoding_serves_a_packs_files(write):
    write("pack/manifest.json", '{"Name": "Pícaro"}'.encode(DOS))
    write("pack/stats.json", '{"Kind": "stat", "Items": [{"Id": "daño"}]}'.encode(DOS))
    write("pack/es.properties", "hp = Energía".encode(DOS))
    data = Document.load("pack", encoding=DOS).data
    assert (data["name"], list(data["stats"]), data["locales"]) == (
        "Pícaro",
        ["daño"],
        {"es": {"hp": "Energía"}},
    )


def test_an_encoding_serves_a_character_file(write):
    assert (
        rpglab.load({}).load_build(write("hero.yaml", "name: Pícaro\n".encode(DOS)), encoding=DOS).name
        == "Pícaro"
    )


@pytest.mark.parametrize(
    ("name", "text"), [("a.yaml", "# Pícaro\nname: Bárbaro\n"), ("a.json", '{"name": "Pícaro"}')]
)
def test_saving_over_a_file_keeps_its_text_as_utf_8(write, name, text):
    save(Document.load(write(name, text.encode(DOS)), encoding=DOS).edit({"knobs.a": 1}), name)
    assert "Pícaro" in Path(name).read_text(encoding="utf-8")


@pytest.mark.parametrize("encoding", ["klingon", "hex", "", 1252])
@pytest.mark.parametrize("read", [Document.load, read_character])
def test_an_unknown_encoding_is_refused_though_no_file_needs_it(write, read, encoding):
    with pytest.raises(RulesetError, match=f"There is no encoding `{encoding}`"):
        read(write("a.yaml", "name: a\n"), encoding=encoding)
