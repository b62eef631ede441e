"""List the public surface of whichever congruo is on the path: `python tests/surface.py`.

Each name has its parameters as a signature spells them, or None if it is not called. A command
has its arguments, and then its flags.
"""

import inspect
import json

import typer

import congruo
import congruo.directions
from congruo.cli import app

PLAIN = (str, int, float, bool, tuple, type(None))
OPERATORS = {"__call__", "__add__", "__bool__", "__len__", "__iter__", "_repr_html_"}


def spelled(name, default, required):
    shown = repr(default) if isinstance(default, PLAIN) else "..."
    return name if required else f"{name}={shown}"


def parameters(function):
    listed = []
    for p in inspect.signature(function).parameters.values():
        if p.kind in (p.KEYWORD_ONLY, p.VAR_KEYWORD) and "*" not in listed:
            listed.append("*")
        stars = {p.VAR_POSITIONAL: "*", p.VAR_KEYWORD: "**"}.get(p.kind, "")
        listed.append(spelled(stars + p.name, p.default, p.default is p.empty))
    return listed


def members(name, thing):
    """Those of a class or an object that congruo defines, and not a library's base class."""
    kind = thing if inspect.isclass(thing) else type(thing)
    own = {key for base in kind.__mro__ if "congruo" in base.__module__ for key in vars(base)}
    own |= {*getattr(thing, "__dict__", ()), *getattr(kind, "__dataclass_fields__", ())}
    for key in sorted(key for key in own if key[0] != "_" or key in OPERATORS):
        value = getattr(kind, key, None)
        is_method = inspect.isfunction(value) or inspect.ismethod(value)
        yield f"{name}.{key}", parameters(value) if is_method else None
    if fields := getattr(kind, "_fields", None):
        yield f"{name} unpacks as {', '.join(fields)}", None


def exported(module):
    for key in module.__all__:
        thing, name = getattr(module, key), f"{module.__name__}.{key}"
        is_error = inspect.isclass(thing) and issubclass(thing, Exception)
        yield name, None if is_error else parameters(thing)
        if inspect.isclass(thing):
            yield from members(name, thing)


def returned():
    """Objects whose classes are not exported."""
    seen = []

    class Watcher(congruo.Constraint):
        summarise, allows, merge = staticmethod(seen.append), None, None

    resolver = congruo.load("en", constraints=[Watcher()])
    doc = resolver("Mary lost her key.").correct([("Mary", "her")])
    clustering = congruo.cluster(3, [(0, 1, 0.1), (1, 2, 0.2)], cannot_link=[(0, 2)])
    objects = {
        "resolver": resolver,
        "doc": doc,
        "word": doc.words[0],
        "sentence": doc.sentences[0],
        "link": doc.links[0],
        "explanation": doc.explain("Mary", "her"),
        "rewriting": doc.rewrite(),
        "replacement": doc.rewrite().replacements[0],
        "token": seen[0].head,
        "clustering": clustering,
        "clustering link": clustering.links[0],
    }
    for name, thing in objects.items():
        yield from members(name, thing)


def commands(name, command):
    arguments = [p for p in command.params if p.param_type_name == "argument"]
    flags = [p for p in command.params if p not in arguments]
    listed = [spelled(f"<{k}>", p.default, p.required) for k, p in enumerate(arguments, 1)]
    listed.append("*")
    listed += [spelled(o, p.default, p.required) for p in flags for o in p.opts + p.secondary_opts]
    yield name, listed
    for key, subcommand in getattr(command, "commands", {}).items():
        yield from commands(f"{name} {key}", subcommand)


def surface():
    line = commands("$ congruo", typer.main.get_command(app))
    return dict([*exported(congruo), *exported(congruo.directions), *returned(), *line])


if __name__ == "__main__":
    rows = (f"{json.dumps(name)}: {json.dumps(listed)}" for name, listed in surface().items())
    print("{\n" + ",\n".join(rows) + "\n}")
