"""Writes graphmem/api/asynchronous.py from the synchronous classes: `python -m scripts.generate_async`."""

import ast
import inspect
import subprocess
import sys
import textwrap
from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path
from types import ModuleType
from typing import Any

from graphmem import GraphMemory
from graphmem.registry.groups import Group

TARGET = Path(__file__).parents[1] / "graphmem" / "api" / "asynchronous.py"
HEADER = '''"""The async API. Do not edit: `python -m scripts.generate_async` writes it."""

from __future__ import annotations

from typing import TYPE_CHECKING

from graphmem.api.facade import Facade, MemoryFacade, awaited, part
from graphmem.api.offloading import in_thread
'''
ROOT_DOCSTRING = """`GraphMemory` for asyncio, with the same arguments. Every call runs in a thread.

    The store opens in the background. `async with`, or the first awaited call, waits for that and raises
    what went wrong.
    """


class Generator:
    def __init__(self) -> None:
        self.classes: list[type] = [GraphMemory]
        self.imports: set[str] = set()
        self.typing_imports: set[str] = set()

    def module(self) -> str:
        # The list grows while it is walked: a member that returns a group adds the group's class.
        written = [(each.__module__.startswith("graphmem.kinds"), self._class(each)) for each in self.classes]
        classes = [text for _, text in sorted(written, key=lambda each: each[0])]
        guarded = textwrap.indent("\n".join(sorted(self.typing_imports - self.imports)), "    ")
        return "\n".join([HEADER, *sorted(self.imports), f"if TYPE_CHECKING:\n{guarded}", *reversed(classes)])

    def _class(self, cls: type) -> str:
        self.imports.add(f"from {cls.__module__} import {cls.__name__}")
        is_root = cls is GraphMemory
        base = "MemoryFacade" if is_root else f"Facade[{cls.__name__}]"
        docstring = ROOT_DOCSTRING if is_root else None
        members = [self._constructor()] if is_root else [*self._attributes(cls)]
        members += [self._member(cls, member) for member in _public_members(cls).values()]
        body = textwrap.indent("\n".join(sorted(members, key=lambda text: "\n" in text)), "    ")
        return (
            f"class Async{cls.__name__}({base}):\n"
            + (f'    """{docstring}"""\n\n' if docstring else "")
            + body
        )

    def _constructor(self) -> str:
        node = self._signature(GraphMemory.__init__)
        return _with_body(node, f"super().__init__(in_thread(GraphMemory, {_arguments(node)}))")

    def _attributes(self, cls: type) -> Iterator[str]:
        """Public attributes that keep the constructor's argument of the same name."""
        constructor = inspect.getattr_static(cls, "__init__")
        node = _parsed(constructor)
        kept = {each.attr for each in ast.walk(node) if isinstance(each, ast.Attribute) and _is_stored(each)}
        for argument in node.args.args:
            if argument.arg in kept and argument.annotation:
                self._import_names(argument.annotation, sys.modules[constructor.__module__])
                kind = ast.unparse(argument.annotation)
                yield f"@property\ndef {argument.arg}(self) -> {kind}:\n    return self.sync.{argument.arg}"

    def _member(self, cls: type, member: Any) -> str:
        is_property = isinstance(member, property)
        function = member.fget if is_property else member
        node = self._signature(function)
        use = node.name if is_property else f"{node.name}({_arguments(node)})"
        decorator = "@property\n" if is_property else ""
        returned = ast.unparse(node.returns) if node.returns else ""
        if _is_group(group := inspect.unwrap(function).__globals__.get(returned)):
            self.classes += [] if group in self.classes else [group]
            pick = f"Async{returned}, lambda sync: sync.{use}"
            node.returns = ast.Name(f"Async{returned}")
            return f"{use} = part({pick})" if is_property else _with_body(node, f"return self._part({pick})")
        if is_property:
            return decorator + _with_body(node, f"return self.sync.{use}")
        if "Iterator" in returned or "ContextManager" in returned:
            raise SystemExit(
                f"{cls.__name__}.{node.name} is lazy, so it would block the loop. Return a list."
            )
        return f"{node.name} = awaited({cls.__name__}.{node.name})"

    def _signature(self, function: Callable[..., Any]) -> ast.FunctionDef:
        """The function with only its docstring for a body, and with the names that it needs imported."""
        node = _parsed(function)
        node.decorator_list, node.body = [], node.body[:1] if ast.get_docstring(node) else []
        for argument in ast.walk(node.args):
            if isinstance(argument, ast.arg):
                argument.annotation = _annotation(argument.annotation)
        node.returns = _annotation(node.returns)
        self._import_names(node, sys.modules[function.__module__])
        return node

    def _import_names(self, node: ast.AST, module: ModuleType) -> None:
        for name in {each.id for each in ast.walk(node) if isinstance(each, ast.Name)}:
            if name in vars(module):
                self.imports.add(_imports_of(module).get(name, f"from {module.__name__} import {name}"))
            elif name in _imports_of(module):
                self.typing_imports.add(_imports_of(module)[name])


def _public_members(cls: type) -> dict[str, Any]:
    members = {name: member for base in reversed(cls.__mro__) for name, member in vars(base).items()}
    return {name: member for name, member in members.items() if not name.startswith("_")}


def _is_group(value: Any) -> bool:
    return inspect.isclass(value) and issubclass(value, Group)


def _is_stored(attribute: ast.Attribute) -> bool:
    return isinstance(attribute.ctx, ast.Store) and not attribute.attr.startswith("_")


def _parsed(function: Callable[..., Any]) -> ast.FunctionDef:
    node = ast.parse(textwrap.dedent(inspect.getsource(function))).body[0]
    assert isinstance(node, ast.FunctionDef)
    return node


def _annotation(node: ast.expr | None) -> ast.expr | None:
    """Unquoted."""
    is_text = isinstance(node, ast.Constant) and isinstance(node.value, str)
    return ast.parse(str(ast.literal_eval(node)), mode="eval").body if node and is_text else node


def _arguments(node: ast.FunctionDef) -> str:
    given = node.args
    positional = [each.arg for each in (*given.posonlyargs, *given.args)][1:]
    positional += [f"*{given.vararg.arg}"] if given.vararg else []
    named = [f"{each.arg}={each.arg}" for each in given.kwonlyargs]
    return ", ".join([*positional, *named, *([f"**{given.kwarg.arg}"] if given.kwarg else [])])


def _with_body(node: ast.FunctionDef, statement: str) -> str:
    return f"{ast.unparse(node)}\n    {statement}"


@cache
def _imports_of(module: ModuleType) -> dict[str, str]:
    """The statement that brings in each name, those under TYPE_CHECKING included."""
    found: dict[str, str] = {}
    for node in ast.walk(ast.parse(inspect.getsource(module))):
        if isinstance(node, ast.Import | ast.ImportFrom):
            start = f"from {node.module} " if isinstance(node, ast.ImportFrom) else ""
            found |= {each.asname or each.name: f"{start}import {ast.unparse(each)}" for each in node.names}
    return found


def generated() -> str:
    text = Generator().module()
    for step in (["check", "--fix-only", "--select", "I,F401"], ["format"]):
        command = [sys.executable, "-m", "ruff", *step, "--no-cache", "--stdin-filename", str(TARGET)]
        text = subprocess.run(
            command, input=text, stdout=subprocess.PIPE, encoding="utf-8", check=True, cwd=TARGET.parents[2]
        ).stdout
    return text


if __name__ == "__main__":
    TARGET.write_text(generated(), encoding="utf-8")
