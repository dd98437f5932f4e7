"""Tells a Kaggle agent from a Python kit bot by its source, without executing it."""

import ast
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from ...hosts.imports import find_imports, find_reachable_sources, parse_source

_INPUT_IMPORTS = ("fileinput", "sys.stdin")


class PythonForms(NamedTuple):
    """The forms in which a file may run. The official kit's main.py has both."""

    is_kaggle_agent: bool
    is_kit_bot: bool


def detect_python_forms(entry_point: str, files: Mapping[str, bytes]) -> PythonForms:
    """A file that does not parse has both forms, and either reports its syntax error."""
    try:
        statements = parse_source(files[entry_point]).body
    except SyntaxError:
        return PythonForms(True, True)
    sources = find_reachable_sources(entry_point, files).values()
    reads_input = any(map(_reads_standard_input, sources))
    only_defines = not any(map(_may_run_main_loop, statements))
    has_agent = any(map(_binds_agent, statements)) or (only_defines and not reads_input)
    return PythonForms(has_agent, reads_input or not has_agent)


def _binds_agent(statement: ast.stmt) -> bool:
    match statement:
        case ast.FunctionDef(name=name, args=ast.arguments(args=[first, *_])):
            return "agent" in name or first.arg.startswith("obs")
        case ast.ImportFrom(module=module, names=aliases):
            names = (module if alias.name == "*" else alias.name for alias in aliases)
            return any("agent" in (name or "") for name in names)
        case ast.Assign(targets=[ast.Name(name)]):
            return "agent" in name
    return False


def _may_run_main_loop(statement: ast.stmt) -> bool:
    match statement:
        case ast.Expr(ast.Constant()):
            return False
    definitions = ast.FunctionDef, ast.ClassDef, ast.Import, ast.ImportFrom, ast.Assign
    return not isinstance(statement, (*definitions, ast.AnnAssign))


def _reads_standard_input(source: bytes) -> bool:
    try:
        return any(_find_input_uses(source))
    except SyntaxError:
        return False


def _find_input_uses(source: bytes) -> Iterator[bool]:
    for imported in find_imports(source):
        yield imported.qualified_name in _INPUT_IMPORTS or imported.module.endswith(".hosts.kit")
    for node in ast.walk(parse_source(source)):
        match node:
            case (
                ast.Attribute(value=ast.Name("sys"), attr="stdin" | "__stdin__")
                | ast.Call(func=ast.Name("input"))
                | ast.Call(
                    func=ast.Name("open") | ast.Attribute(attr="read" | "fdopen"),
                    args=[ast.Constant(0), *_],
                )
            ):
                yield True
