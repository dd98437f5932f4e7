"""Reads the compiled core for a submission, from this installation or from a wheel."""

import re
import zlib
from importlib.metadata import version
from importlib.util import find_spec
from pathlib import Path
from zipfile import BadZipFile, ZipFile

from ..errors import InputError
from .bundle import Files
from .compatibility import EXTENSION_SUFFIX
from .imports import PACKAGE_DIRECTORY, PACKAGE_NAME, get_module_name


def read_installed_extensions() -> Files:
    """Reads the files that this interpreter would import, and so ignores stale builds."""
    extensions = {}
    for stub_name in read_stubs():
        spec = find_spec(f"{PACKAGE_NAME}.{get_module_name(stub_name)}")
        if spec and spec.origin:
            path = Path(spec.origin)
            name = Path(stub_name).with_name(path.name).as_posix()
            extensions[_remove_platform_tag(name)] = path.read_bytes()
    return extensions


def read_wheel_extensions(wheel: Path) -> Files:
    """Raises InputError if the wheel's version or stubs differ from this installation's."""
    stubs, release = read_stubs(), version(PACKAGE_NAME)
    try:
        with ZipFile(wheel) as archive:
            members = {name.removeprefix(f"{PACKAGE_NAME}/"): name for name in archive.namelist()}
            is_compatible = f"{PACKAGE_NAME}-{release}.dist-info/METADATA" in members and all(
                name in members and archive.read(members[name]) == stub
                for name, stub in stubs.items()
            )
            if not is_compatible:
                raise InputError(f"{wheel} was not built from this Lamplighter ({release})")
            return {
                _remove_platform_tag(name): archive.read(member)
                for name, member in members.items()
                if re.fullmatch(r"core/.+\.so", name)
            }
    except BadZipFile, zlib.error:
        raise InputError(f"{wheel} is corrupt or is not a wheel") from None


def read_stubs() -> Files:
    """Each extension module has one stub."""
    paths = PACKAGE_DIRECTORY.glob("core/**/*.pyi")
    return {path.relative_to(PACKAGE_DIRECTORY).as_posix(): path.read_bytes() for path in paths}


def _remove_platform_tag(name: str) -> str:
    """Python 3.15 builds `game.abi3-x86_64-linux-gnu.so`, a name that 3.11 does not import."""
    return re.sub(r"\.abi3-[\w-]+\.so$", EXTENSION_SUFFIX, name)
