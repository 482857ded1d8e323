"""Whatever was released is still there. Adding to it is free; `released.json` only ever grows."""

import inspect
import json
from pathlib import Path

import pytest
import surface

RELEASED = json.loads(Path(__file__).with_name("released.json").read_bytes())
Parameter = inspect.Parameter


def read_signature(text):
    namespace = {}
    exec(f"def function({text}): pass", namespace)  # noqa: S102 - the text is this project's own
    return inspect.signature(namespace["function"]).parameters


def breaks(released, current):
    """The ways in which a call that fitted the released parameters may now fail, or mean something else."""
    old, new = read_signature(released), read_signature(current)
    by_position = [each for each in new.values() if each.kind <= Parameter.POSITIONAL_OR_KEYWORD]
    matched, found = set(), []
    for place, was in enumerate(old.values()):
        if was.kind in (Parameter.VAR_POSITIONAL, Parameter.VAR_KEYWORD):
            now = next((each for each in new.values() if each.kind is was.kind), None)
        elif was.kind is Parameter.KEYWORD_ONLY:
            now = new.get(was.name)
        else:
            now = by_position[place] if place < len(by_position) else None
        takes_keyword = was.kind in (Parameter.POSITIONAL_OR_KEYWORD, Parameter.KEYWORD_ONLY)
        if now is None or (takes_keyword and (now.name != was.name or now.kind is Parameter.POSITIONAL_ONLY)):
            found.append(f"{was.name} is gone or has moved")
        elif was.default is not was.empty and now.default != was.default:
            found.append(f"{was.name} has another default")
        matched.add(now and now.name)
    for now in new.values():
        is_variadic = now.kind in (Parameter.VAR_POSITIONAL, Parameter.VAR_KEYWORD)
        if now.name not in matched and now.default is now.empty and not is_variadic:
            found.append(f"{now.name} is newly required")
    return found


@pytest.mark.parametrize(
    ("current", "fits"),
    [
        ("a, b=1, *, c=2, **more", True),
        ("a, b=1, d=3, *, e=4, c=2, **others", True),
        ("a=0, b=1, c=2, **more", True),
        ("a, *, b=1, c=2, **more", False),
        ("x, b=1, *, c=2, **more", False),
        ("a, /, b=1, *, c=2, **more", False),
        ("a, b=5, *, c=2, **more", False),
        ("a, b=1, *, c, **more", False),
        ("a, b=1, *, c=2", False),
        ("a, b=1, *, c=2, d, **more", False),
    ],
)
def test_a_break_is_told_from_an_addition(current, fits):
    assert (breaks("a, b=1, *, c=2, **more", current) == []) is fits


def test_released_names_take_their_released_arguments():
    current, faults = surface.python_names(), {}
    for name, released in RELEASED["python"].items():
        if name not in current or (released is None) != (current[name] is None):
            faults[name] = "gone"
        elif released and breaks(released, current[name]):
            faults[name] = breaks(released, current[name])
    assert not faults


@pytest.mark.parametrize(("part", "now"), [("commands", surface.commands), ("bundled", surface.bundled_ids)])
def test_released_commands_flags_and_ids_are_there(part, now):
    current = now()
    assert not RELEASED[part].keys() - current.keys()
    lost = {name: set(words.split()) - set(current[name].split()) for name, words in RELEASED[part].items()}
    assert not {name: words for name, words in lost.items() if words}


def test_build_takes_its_released_choices():
    choices = {"level": 1, "stats": {}, "gear": [], "bonuses": [], "improve": [], "skills": [], "picks": []}
    choices |= {"abilities": [], "modifiers": [], "traits": [], "later_traits": [], "conditions": {}}
    choices |= {"budget": 3, "experience": 0, "seed": 1, "name": "Ann", "sample": False, "spent": {}}
    rules = surface.rpglab.load({"peoples": {"elf": {}}, "estates": {"serf": {}}})
    assert rules.build(people="elf", estate="serf", **choices).change(**choices).name == "Ann"
