"""Finds the import statements in Python source, and the modules that they transitively load."""

import ast
import warnings
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from functools import cache
from importlib.util import resolve_name
from itertools import accumulate
from pathlib import Path, PurePosixPath
from typing import NamedTuple

PACKAGE_NAME = "lamplighter"
PACKAGE_DIRECTORY = Path(__file__).parent.parent


class Import(NamedTuple):
    module: str  # absolute
    member: str | None  # for `from module import member`
    line_number: int
    is_optional: bool  # its ImportError is handled, or it runs only in a script

    @property
    def qualified_name(self) -> str:
        return f"{self.module}.{self.member}" if self.member else self.module


def find_imports(source: bytes, package: str = "") -> Iterator[Import]:
    """Resolves relative imports against `package`. Skips `if TYPE_CHECKING` blocks."""
    return _visit_node(parse_source(source), package, is_optional=False)


def compute_import_closure(modules: Iterable[str], package_directory: Path) -> dict[str, bytes]:
    """The sources that importing `modules` can load, by path relative to `package_directory`.

    Ignores names that are not modules of the package. For a compiled module, follows the imports
    of its stub.
    """
    sources: dict[str, bytes] = {}
    pending, visited = list(modules), set[str]()
    while pending:
        module = pending.pop()
        if module in visited or module.partition(".")[0] != PACKAGE_NAME:
            continue
        visited.add(module)
        pending.append(module.rpartition(".")[0])
        if path := _find_source(module, package_directory):
            source = (package_directory / path).read_bytes()
            if path.suffix == ".py":
                sources[path.as_posix()] = source
            package = ".".join([PACKAGE_NAME, *path.parent.parts])
            pending += (imported.qualified_name for imported in find_imports(source, package))
    return sources


def find_reachable_sources(entry_point: str, files: Mapping[str, bytes]) -> dict[str, bytes]:
    """The Python sources among `files` that running `entry_point` can import, with that file."""
    file_names = {get_module_name(name): name for name in files if name.endswith(".py")}
    sources: dict[str, bytes] = {}
    pending = [entry_point]
    while pending:
        if (name := pending.pop()) in sources:
            continue
        sources[name] = files[name]
        with suppress(SyntaxError):
            for imported in find_imports(files[name], ".".join(PurePosixPath(name).parent.parts)):
                modules = accumulate(imported.qualified_name.split("."), "{}.{}".format)
                pending += (file_names[module] for module in modules if module in file_names)
    return sources


def get_module_name(file_name: str) -> str:
    """The dotted name of a source file, a stub or an extension, from its relative path."""
    path = PurePosixPath(file_name)
    return ".".join([*path.parent.parts, path.name.partition(".")[0]]).removesuffix(".__init__")


@cache  # `bundle` reads the same sources for the submission, its static check and its smoke test
def parse_source(source: bytes) -> ast.Module:
    """Raises SyntaxError. Warnings are left to the interpreter that runs the source."""
    with warnings.catch_warnings(action="ignore"):
        return ast.parse(source)


def _find_source(module: str, package_directory: Path) -> Path | None:
    path = Path(*module.split(".")[1:])
    for candidate in path / "__init__.py", Path(f"{path}.py"), Path(f"{path}.pyi"):
        source_file = package_directory / candidate
        # A case-insensitive file system would also find game.py for the class Game.
        if source_file.is_file() and source_file in source_file.parent.iterdir():
            return candidate
    return None


def _visit_node(node: ast.AST, package: str, is_optional: bool) -> Iterator[Import]:
    children = list(ast.iter_child_nodes(node))
    guarded: list[ast.stmt] = []
    match node:
        case ast.Import(names):
            yield from (Import(alias.name, None, node.lineno, is_optional) for alias in names)
        case ast.ImportFrom(relative_name, names, level):
            module = "." * level + (relative_name or "")
            with suppress(ImportError):  # beyond the top-level package: it matches no module
                module = resolve_name(module, package)
            yield from (Import(module, alias.name, node.lineno, is_optional) for alias in names)
        case ast.expr():
            return
        case ast.If(test=ast.Name("TYPE_CHECKING")):
            children = [*node.orelse]
        case ast.If(test=ast.Compare(ast.Name("__name__"), [ast.Eq()], [ast.Constant("__main__")])):
            guarded = node.body
        case ast.Try(handlers=handlers) if any(map(_catches_import_error, handlers)):
            guarded = node.body
    for child in children:
        yield from _visit_node(child, package, is_optional or child in guarded)


def _catches_import_error(handler: ast.ExceptHandler) -> bool:
    if handler.type is None:
        return True
    names = {node.id for node in ast.walk(handler.type) if isinstance(node, ast.Name)}
    return bool(names & {"ImportError", "ModuleNotFoundError", "Exception", "BaseException"})
