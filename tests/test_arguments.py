import numpy as np
import pandas as pd
import pytest

import rpglab
from rpglab import plots

PAIR = np.array([0, 1])


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: rpglab.roll("d6").map(3), "takes a function"),
        (lambda: rpglab.turn_damage(rpglab.Attack(bonus=1, damage="d6"), defence=9, advantage=PAIR), "1, 0"),
        (lambda: rpglab.save_damage("d6", dc=9, save=1, advantage=pd.Series(PAIR)), "1, 0"),
        (lambda: rpglab.duel(*rpglab.load("classic-rpg").default_builds()[:2], first=PAIR), "strikes first"),
        (lambda: rpglab.odds_table(["d6"], b"x"), "are numbers"),
        (lambda: rpglab.odds_table(rpglab.load("trait-deck"), ratings=[120]), "Name the difficulties"),
        (lambda: plots.distributions(["d6"], at_least=PAIR), "True or False"),
    ],
)
def test_a_wrong_argument_is_refused(call, message):
    with pytest.raises(rpglab.Error, match=message):
        call()


def test_findings_take_a_numpy_count(skirmish):
    assert rpglab.findings(skirmish, max_classes=np.int64(2)).equals(rpglab.findings(skirmish, max_classes=2))
