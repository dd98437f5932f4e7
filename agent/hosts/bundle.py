"""Builds a Kaggle submission: main.py, and the modules of this package that it imports."""

import gzip
import hashlib
import tarfile
from collections.abc import Collection, Iterator
from contextlib import suppress
from io import BytesIO

from ..errors import InputError
from ..policy.strategy import STRATEGY_FILE, Strategy
from .imports import (
    PACKAGE_DIRECTORY,
    PACKAGE_NAME,
    compute_import_closure,
    find_imports,
    get_module_name,
)

MAX_BYTES = 100 << 20

Files = dict[str, bytes]  # contents by relative path

_MAIN_TEMPLATE = '''\
"""Lamplighter, for kaggle-environments and for the `lux-ai-2021` command."""

from {package} import STRATEGY
from {package}.hosts.kaggle import Agent
from {package}.hosts.kit import serve

agent = Agent(STRATEGY)  # Kaggle uses the last callable in this file as the agent

if __name__ == "__main__":
    serve(agent)
'''

_PACKAGE_INIT_SUFFIX = f"""
from pathlib import Path

STRATEGY = Path(__file__).with_name("{STRATEGY_FILE}")
"""

_CORE_INIT_SUFFIX = """
import sys
from importlib import import_module

# Cython also registers each module under its build-time name, where it would shadow the module of
# a Lamplighter that is installed in the same process.
for name in {names}:
    if import_module(f".{{name}}", __name__) is sys.modules.get(f"lamplighter.core.{{name}}"):
        del sys.modules[f"lamplighter.core.{{name}}"]
"""


def build_submission(strategy: Strategy, extensions: Files) -> Files:
    """The package's name includes its hash, so that two submissions can share a process."""
    extension_modules = sorted(f"{PACKAGE_NAME}.{get_module_name(name)}" for name in extensions)
    root_modules = [*extension_modules, *_find_entry_imports(strategy)]
    files = compute_import_closure(root_modules, PACKAGE_DIRECTORY)
    names = [module.removeprefix(f"{PACKAGE_NAME}.core.") for module in extension_modules]
    files["__init__.py"] += _PACKAGE_INIT_SUFFIX.encode()
    files["core/__init__.py"] += _CORE_INIT_SUFFIX.format(names=names).encode()
    files |= extensions | strategy.to_files()
    content_hash = hashlib.sha256(repr(sorted(files.items())).encode()).hexdigest()
    package = f"{PACKAGE_NAME}_{content_hash[:12]}"
    main = _MAIN_TEMPLATE.format(package=package).encode()
    return {"main.py": main} | {f"{package}/{name}": files[name] for name in sorted(files)}


def create_archive(files: Files, executables: Collection[str] = ()) -> bytes:
    """A reproducible .tar.gz: equal files give equal bytes."""
    buffer = BytesIO()
    with tarfile.open(fileobj=buffer, mode="w") as archive:
        for name, content in files.items():
            member = tarfile.TarInfo(name)
            member.size, member.mode = len(content), 0o755 if name in executables else 0o644
            archive.addfile(member, BytesIO(content))
    compressed = gzip.compress(buffer.getvalue(), mtime=0)
    if len(compressed) > MAX_BYTES:
        raise InputError(f"the submission would exceed Kaggle's limit of {MAX_BYTES >> 20} MiB")
    return compressed


def _find_entry_imports(strategy: Strategy) -> Iterator[str]:
    """The names that main.py and the strategy's controllers import."""
    sources = [_MAIN_TEMPLATE.format(package=PACKAGE_NAME).encode()]
    sources += [
        source for name, source in strategy.get_attachments().items() if name.endswith(".py")
    ]
    for source in sources:
        with suppress(SyntaxError):  # `find_source_error` reports it with the file's name
            yield from (imported.qualified_name for imported in find_imports(source))
