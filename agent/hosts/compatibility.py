"""Static checks that Kaggle's simulation image can load a submission."""

import json
import re
import subprocess
import sys
from collections.abc import Collection, Iterator, Mapping
from functools import cache
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory

lazy import typeshed_client
lazy from ruff import find_ruff_bin  # type: ignore[import-untyped]

from .imports import PACKAGE_NAME, find_imports, get_module_name

PYTHON_VERSION = (3, 11)
LIBRARIES = ("numpy", "scipy", "networkx", "kaggle_environments")
MAX_GLIBC_VERSION = (2, 35)
EXTENSION_SUFFIX = ".abi3.so"  # the only stable-ABI suffix that CPython 3.11 imports

_PYTHON_NAME = "CPython {}.{}".format(*PYTHON_VERSION)
_ELF_MACHINE_X86_64 = b"\x3e\x00"


def find_abi_mismatch(extensions: Mapping[str, bytes]) -> str | None:
    """Why Kaggle could not load these extension modules, as a phrase that follows "the core"."""
    if not extensions or any(
        content[:4] != b"\x7fELF" or content[18:20] != _ELF_MACHINE_X86_64
        for content in extensions.values()
    ):
        return "is not built for Linux on x86-64"
    for name in extensions:
        if "".join(PurePosixPath(name).suffixes) != EXTENSION_SUFFIX:
            return f"has the extension {name}, which {_PYTHON_NAME} does not import"
    content = b"".join(extensions.values())
    if b"libc.musl" in content:
        return "is built for musl, not glibc"
    minor = max(map(int, re.findall(rb"GLIBC_2\.(\d+)", content)), default=0)
    return f"needs glibc 2.{minor}, which Kaggle lacks" if (2, minor) > MAX_GLIBC_VERSION else None


def find_source_error(files: Mapping[str, bytes], attachments: Collection[str] = ()) -> str | None:
    """The first syntax, name or import in a submission that Kaggle's Python could not load.

    `attachments` names the strategy's files at the top of the submission's package. In those,
    `import lamplighter` refers to that package.
    """
    sources = {name: content for name, content in files.items() if name.endswith(".py")}
    import_errors = _find_import_errors(sources, _list_modules(files), attachments, ())
    return find_syntax_error(sources) or next(import_errors, None)


def find_dependency_errors(
    sources: Mapping[str, bytes], files: Collection[str], assumed_libraries: Collection[str]
) -> Iterator[str]:
    """Each import in `sources` that is neither among the submission's `files` nor on Kaggle."""
    return _find_import_errors(sources, _list_modules(files), (), assumed_libraries)


def _list_modules(files: Collection[str]) -> set[str]:
    """Includes directories, which are packages even without an __init__.py."""
    modules = {get_module_name(name) for name in files if name.endswith((".py", ".so"))}
    return modules | {module.rpartition(".")[0] for module in modules if "." in module}


def find_syntax_error(sources: Mapping[str, bytes]) -> str | None:
    # `ast` cannot parse as an older version does: it accepts newer f-strings, for example.
    with TemporaryDirectory(prefix="lamplighter-") as directory:
        root = Path(directory).resolve()
        for name, content in sources.items():
            (root / name).parent.mkdir(parents=True, exist_ok=True)
            (root / name).write_bytes(content)
        options = ["--isolated", "--no-cache", "--exit-zero", "--no-respect-gitignore"]
        options += ["--target-version=py{}{}".format(*PYTHON_VERSION), "--output-format=json"]
        undefined_name = "--select=F821"  # also an annotation that relies on deferred evaluation
        report = subprocess.check_output([find_ruff_bin(), "check", *options, undefined_name, root])
    for finding in json.loads(report):
        path = Path(finding["filename"]).relative_to(root)
        return f"{path}, line {finding['location']['row']}: {finding['message']}"
    return None


def _find_import_errors(
    sources: Mapping[str, bytes],
    modules: set[str],
    attachments: Collection[str],
    assumed_libraries: Collection[str],
) -> Iterator[str]:
    for file_name, source in sources.items():
        directory = PurePosixPath(file_name).parent
        package, importable = ".".join(directory.parts), modules
        if file_name.partition("/")[2] in attachments:  # executed outside any package
            prefix = f"{package}."
            importable = {PACKAGE_NAME} | {
                f"{PACKAGE_NAME}.{name.removeprefix(prefix)}"
                for name in modules
                if name.startswith(prefix)
            }
            package = ""
        for imported in find_imports(source, package):
            if not (
                imported.is_optional
                or importable & {imported.module, imported.qualified_name}
                or imported.module.partition(".")[0] in assumed_libraries
                or _is_available(imported.module, imported.member)
            ):
                yield (
                    f"{file_name}, line {imported.line_number}: {imported.qualified_name} is "
                    f"neither in the submission nor in Kaggle's {_PYTHON_NAME}"
                )


def _is_available(module: str, member: str | None) -> bool:
    top_level = module.partition(".")[0]
    if top_level not in sys.stdlib_module_names:
        return top_level in LIBRARIES
    names = _get_standard_library_names(module)
    return names is not None and (
        member in (None, "*", *names)
        or _get_standard_library_names(f"{module}.{member}") is not None
    )


@cache
def _get_standard_library_names(module: str) -> typeshed_client.NameDict | None:
    context = typeshed_client.get_search_context(
        search_path=[], version=PYTHON_VERSION, platform="linux"
    )
    # The library checks the version range of top-level modules only.
    versions = typeshed_client.finder.get_typeshed_versions(context.typeshed).get(module)
    if versions and versions.min > PYTHON_VERSION:
        return None
    return typeshed_client.get_stub_names(module, search_context=context)
