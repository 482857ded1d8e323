"""At level 10, which decides the goal, a scout has 20 + 15 hit points and a guard 96.8."""

import pytest

import rpglab


def test_it_writes_the_mended_ruleset_and_prints_its_patch_notes(run, skirmish_file, tmp_path):
    before = skirmish_file.read_text()
    code, out, err = run(
        "tune", skirmish_file, "classes.guard.modifiers.0.percent=-50..10", "-o", "tuned.yaml"
    )
    # The guard has 88 before its percentage, and may have 70.
    assert (code, err) == (0, f"Wrote {tmp_path / 'tuned.yaml'}.\n")
    assert "Guard: nerfed" in out
    assert "Nobody is paper: mended." in out
    assert rpglab.load("tuned.yaml").get("classes.guard.modifiers.0.percent") == -21
    assert "# constants" in (tmp_path / "tuned.yaml").read_text()
    assert skirmish_file.read_text() == before


def test_scale_in_place(run, skirmish_file):
    assert run("tune", skirmish_file, "--scale", "hp", "-o", skirmish_file).code == 0
    assert run("check", skirmish_file).code == 0


def test_without_a_file_it_only_tells(run, skirmish_file, tmp_path):
    code, out, err = run("tune", skirmish_file, "classes.guard.modifiers.0.percent=10,-30,-50")
    assert (code, err) == (0, "To keep this, add `-o FILE`.\n")
    assert "percent 10 → -30" in out
    assert list(tmp_path.iterdir()) == [skirmish_file]


def test_with_no_answer_nothing_is_written(run, skirmish_file, tmp_path):
    code, out, err = run("tune", skirmish_file, "hp_per_vit=2..3:0.5", "-o", "tuned.yaml")
    assert (code, err) == (1, "Nothing was written.\n")
    assert "The closest is hp_per_vit 3 → 2" in out
    assert not (tmp_path / "tuned.yaml").exists()


def test_another_file_is_replaced_only_by_force(run, skirmish_file, tmp_path):
    other = tmp_path / "other.yaml"
    other.write_text("name: Mine\n")
    words = ("tune", skirmish_file, "classes.scout.values.toughness=40", "-o", other)
    code, _, err = run(*words)
    assert (code, other.read_text()) == (2, "name: Mine\n")
    assert "--force" in err
    assert run(*words, "--force").code == 0


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ([], "Its knobs are hp_per_vit."),
        (["hp_per_vit=3..2"], "is no range"),
        (["hp_per_vit=1..x"], "is no range"),
        (["hp_per_vit=1..3:0"], "is no range"),
        (["hp_per_vit=1-3"], "Write a range as `1..3`"),
        (["hp_per_vit=10%,60%"], "with no `%`"),
        (["hp_per_vit=many"], "makes a valid ruleset"),
        (["hp_per_vit="], "no candidates"),
        (["hp_per_vit=1", "hp_per_vit=2"], "named twice"),
        (["hp_per_vit", "-o", "tuned.txt"], "must end in .yaml"),
    ],
)
def test_refusals(run, skirmish_file, words, message):
    code, out, err = run("tune", skirmish_file, *words)
    assert (code, out) == (2, "")
    assert message in err
