"""What programs may rely on, as plain data. `python tests/support/surface.py` prints it, for a release."""

import inspect
import json

import typer

import rpglab
from rpglab import plots, widgets
from rpglab.cli.commands import app
from rpglab.schema.readers.layers import bundled

SECTIONS = (
    "knobs stats suffixes tables checks actions classes abilities peoples items budgets estates traits "
    "conditions builds goals phrases functions"
)
# Python calls these, and users do not.
_PLUMBING = {"__post_init__", "__setattr__", "__delattr__", "__reduce__"}
# Their constructors take internal types. `load`, `Ruleset.build` and the like are the ways to get one.
MADE_FOR_USERS = {
    "Build",
    "Distribution",
    "Draft",
    "Duel",
    "Editor",
    "Encounter",
    "Explanation",
    "Ruleset",
    "Sheet",
}


def parameters(function):
    """A signature without its annotations, as in `a, /, b=1, *, c=None, **more`."""
    signature = inspect.signature(function)
    bare = [each.replace(annotation=each.empty) for each in signature.parameters.values()]
    return str(signature.replace(parameters=bare, return_annotation=signature.empty))[1:-1]


def _members(kind, example):
    ours = [base for base in kind.__mro__ if base.__module__.startswith("rpglab")]
    names = {name for base in ours for name in (*vars(base), *inspect.get_annotations(base))}
    for name in sorted((names | set(getattr(example, "__dict__", ()))) - _PLUMBING):
        member = getattr(kind, name, None)
        if inspect.isfunction(member) or inspect.ismethod(member):
            is_hidden = name == "__init__" and kind.__name__ in MADE_FOR_USERS
            if not is_hidden and (name.endswith("__") or not name.startswith("_")):
                yield name, parameters(member)
        elif not name.startswith("_"):
            yield name, None


def examples():
    """An object of each type that public calls return, by the type's name."""
    rules = rpglab.load("classic-d20")
    build = rules.build("fighter 1", sample=True)
    found = [build.sheet(), build.explain("hp"), rules.draft("Warden: d10 hit die"), widgets.dice_editor()]
    return {type(example).__name__: example for example in found}


def python_names():
    """Each public name, with its parameters if it can be called."""
    returned = examples()
    kinds = {name: type(example) for name, example in returned.items()}
    found = {}
    for module in (rpglab, plots, widgets):
        for name in module.__all__:
            thing = getattr(module, name)
            if inspect.isclass(thing):
                kinds[name] = thing
            found[f"{module.__name__}.{name}"] = None if inspect.isclass(thing) else parameters(thing)
    for name, kind in kinds.items():
        found |= {f"{name}.{member}": called for member, called in _members(kind, returned.get(name))}
    return found


def commands():
    """Each command's flags, and a `<number>` for each of its arguments."""
    group = typer.main.get_command(app)
    found = {}
    for name, command in {"": group, **group.commands}.items():
        options = [each for each in command.params if each.param_type_name == "option"]
        arguments = [f"<{number}>" for number in range(len(command.params) - len(options))]
        flags = [flag for option in options for flag in (*option.opts, *option.secondary_opts)]
        found[f"rpglab {name}".strip()] = " ".join([*arguments, *flags])
    return found


def bundled_ids():
    """The ids in each section of each bundled ruleset, and the names of its class values."""
    found = {}
    for name in bundled():
        rules = rpglab.load(name)
        sections = {section: list(rules.get(section) or ()) for section in SECTIONS.split()}
        owners = [rules.get("class_rules") or {}, *(rules.get("classes") or {}).values()]
        sections["values"] = list(dict.fromkeys(key for owner in owners for key in owner.get("values", ())))
        found |= {f"{name} {section}": " ".join(ids) for section, ids in sections.items() if ids}
    return found


if __name__ == "__main__":
    surface = {"python": python_names(), "commands": commands(), "bundled": bundled_ids()}
    print(json.dumps(surface, indent=1, ensure_ascii=False))
