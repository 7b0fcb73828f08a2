"""The public names with their signatures and fields, as plain data."""

import inspect
from importlib import import_module

from pydantic import BaseModel

MODULES = "api.public importers langgraph language.extraction local.server mcp ogm".split()


def parameters(function):
    return [
        [each.name, each.kind.name, _default(each.default)]
        for each in inspect.signature(function).parameters.values()
    ]


def surface(memory):
    """`memory` leads to the groups, whose classes have no public name."""
    found = {}
    for module in map(import_module, ["graphmem", *(f"graphmem.{name}" for name in MODULES)]):
        for name in module.__all__:
            found[f"{module.__name__}.{name}"] = []
            if module.__name__ != "graphmem.api.public":
                _describe(f"{module.__name__}.{name}", getattr(module, name), found)
    for way, root in {
        "sync": memory,
        "async": import_module("graphmem").AsyncGraphMemory.wrapping(memory),
    }.items():
        user = root.user("alice")
        holders = {"memory": root, "user": user, "shared": root.shared("staff")}
        groups = {"session": user.session("s"), "shared": holders["shared"]}
        for holder in holders.values():
            for name, member in inspect.getmembers(type(holder), lambda each: isinstance(each, property)):
                if name not in ("sync", "policy") and not isinstance(group := member.fget(holder), str):
                    groups[name] = group
        for name, group in groups.items():
            _members(f"{way} {name}", type(group), found)
    return found


def _describe(path, value, found):
    if inspect.isfunction(value):
        found[path] = parameters(value)
    elif inspect.isclass(value):
        if _is_ours(value.__init__):
            found[path] = parameters(value.__init__)
        fields = value.model_fields if issubclass(value, BaseModel) else getattr(value, "__annotations__", ())
        found |= {f"{path}.{name}": [] for name in fields if not name.startswith("_")}
        _members(path, value, found)


def _members(path, cls, found):
    for name in {name for base in cls.__mro__ if _is_ours(base) for name in vars(base)}:
        member = inspect.getattr_static(cls, name)
        if not name.startswith(("_", "model_")) and (isinstance(member, property) or _is_ours(member)):
            found[f"{path}.{name}"] = parameters(member) if inspect.isfunction(member) else []
            if inspect.iscoroutinefunction(member):
                found[f"{path}.{name} is awaited"] = []


def _is_ours(value):
    return (getattr(value, "__module__", None) or "").startswith("graphmem")


def _default(value):
    return "required" if value is inspect.Parameter.empty else getattr(value, "__name__", None) or repr(value)
