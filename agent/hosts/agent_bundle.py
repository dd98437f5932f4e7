"""Builds a Kaggle submission from a user's own agent and the parts of this package it imports."""

from collections.abc import Collection, Iterator

from ..errors import InputError
from .bundle import Files
from .compatibility import find_dependency_errors, find_syntax_error
from .imports import (
    PACKAGE_DIRECTORY,
    PACKAGE_NAME,
    compute_import_closure,
    find_imports,
    find_reachable_sources,
    get_module_name,
)

ENTRY_POINT = "main.py"
MARKER_FILE = ".bundled-by-lamplighter"  # first in the archive, so that no later bundle includes it

# What Kaggle's Python can load of this package: modules with their descendants, and exports.
_SUPPORTED_NAMES = ("core", "policy", "errors", "explanation", "hosts.kaggle", "hosts.kit")
_SUPPORTED_EXPORTS = ("Game", "InputError")
_STRATEGY_MODULE = "policy/strategy.py"
_STRATEGY_DATA_SUFFIXES = (".toml", ".npz")

# At the end, it shifts no line number. It binds no name, so the last callable stays the agent.
_PRELOAD_STATEMENT = f"""
__import__("{PACKAGE_NAME}")  # Kaggle removes this directory from sys.path after loading
""".encode()


def build_agent_submission(
    own_files: Files, entry_point: str, extensions: Files, assumed_libraries: Collection[str] = ()
) -> Files:
    """Raises InputError with every import, or the first syntax, that Kaggle could not load.

    Only the sources that `entry_point` imports are checked, so a training script may be present.
    """
    files = {
        name: content
        for name, content in own_files.items()
        if not name.startswith(f"{PACKAGE_NAME}/")
    }
    sources = find_reachable_sources(entry_point, files)
    if syntax_error := find_syntax_error(sources):
        raise InputError(f"nothing was written, since Kaggle could not load {syntax_error}")
    files[ENTRY_POINT] = files[entry_point]
    imported_names = {*_find_package_imports(sources)}
    if imported_names:
        files[ENTRY_POINT] += _PRELOAD_STATEMENT
        package = _collect_package(imported_names, extensions)
        files |= {f"{PACKAGE_NAME}/{name}": package[name] for name in sorted(package)}
    if errors := list(_find_unsupported_imports(sources)):
        raise InputError(f"nothing was written, since Kaggle could not load {'; '.join(errors)}")
    if errors := list(find_dependency_errors(sources, files, assumed_libraries)):
        raise InputError(
            f"nothing was written, since Kaggle could not load {'; '.join(errors)}. Copy a library "
            "into the bot's directory or, if Kaggle has it, pass --assume-installed NAME"
        )
    return {MARKER_FILE: b""} | files


def _find_package_imports(sources: Files) -> Iterator[str]:
    for source in sources.values():
        for imported in find_imports(source):
            if _is_supported(imported.qualified_name):
                yield imported.qualified_name


def _find_unsupported_imports(sources: Files) -> Iterator[str]:
    for name, source in sources.items():
        for imported in find_imports(source):
            is_ours = imported.module.partition(".")[0] == PACKAGE_NAME
            if is_ours and not (imported.is_optional or _is_supported(imported.qualified_name)):
                yield (
                    f"{name}, line {imported.line_number}: {imported.qualified_name} is not part "
                    "of a submission, which has Game, core and policy"
                )


def _is_supported(qualified_name: str) -> bool:
    prefixes = (f"{PACKAGE_NAME}.{name}." for name in (*_SUPPORTED_NAMES, *_SUPPORTED_EXPORTS))
    return qualified_name == PACKAGE_NAME or f"{qualified_name}.".startswith(tuple(prefixes))


def _collect_package(imported_names: Collection[str], extensions: Files) -> Files:
    extension_modules = [f"{PACKAGE_NAME}.{get_module_name(name)}" for name in extensions]
    root_modules = [*imported_names, *extension_modules, f"{PACKAGE_NAME}.errors"]
    package = compute_import_closure(root_modules, PACKAGE_DIRECTORY) | extensions
    if _STRATEGY_MODULE in package:  # it loads the built-in bot's files
        for path in (PACKAGE_DIRECTORY / "policy").iterdir():
            if path.suffix in _STRATEGY_DATA_SUFFIXES:
                package[f"policy/{path.name}"] = path.read_bytes()
    return package
