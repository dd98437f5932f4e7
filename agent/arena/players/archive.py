"""Extracts a zip or tar archive within the snapshot limits, and only below a given directory."""

import errno
import lzma
import shutil
import stat
import tarfile
import zipfile
import zlib
from pathlib import Path, PurePosixPath

from ...errors import InputError
from .snapshot import collect_within_limits

# The content decides the format, since a browser may rename "a.tar.gz" to "a.tar (1).gz".
ARCHIVE_SUFFIXES = (".zip", ".tar", ".gz", ".tgz", ".xz", ".txz", ".bz2", ".tbz2", ".zst")

_ZIP_SIGNATURE = b"PK"
_ZIP_ENCRYPTED_FLAG = 1


def is_archive(path: Path) -> bool:
    return path.suffix.lower() in ARCHIVE_SUFFIXES and path.is_file()


def is_zip(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(len(_ZIP_SIGNATURE)) == _ZIP_SIGNATURE


def extract_archive(path: Path, directory: Path, label: str) -> None:
    """Error messages refer to `path` as `label`."""
    extract = _extract_zip if is_zip(path) else _extract_tar
    try:
        extract(path, directory, label)
    except InputError:
        raise
    except tarfile.FilterError as error:
        raise _create_unsafe_member_error(label, error.tarinfo.name) from None
    except NotImplementedError as error:
        raise InputError(f"{label} cannot be extracted: {error}") from None
    except (
        tarfile.TarError,
        zipfile.BadZipFile,
        zlib.error,
        lzma.LZMAError,
        EOFError,
        KeyError,
        ValueError,
        OSError,
    ) as error:
        if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT):
            raise
        raise InputError(f"{label} is corrupt or is not a zip or tar archive") from None


def _extract_tar(path: Path, directory: Path, label: str) -> None:
    with tarfile.open(path) as archive:
        members = collect_within_limits(label, ((member, member.size) for member in archive))
        archive.extractall(directory, members, filter="data")


def _extract_zip(path: Path, directory: Path, label: str) -> None:
    with zipfile.ZipFile(path) as archive:
        sized_members = ((member, member.file_size) for member in archive.infolist())
        for member in collect_within_limits(label, sized_members):
            name = member.filename.replace("\\", "/")  # as Windows PowerShell writes it
            if ".." in PurePosixPath(name).parts or (name.startswith("/") and name != "/"):
                raise _create_unsafe_member_error(label, member.filename)
            if member.flag_bits & _ZIP_ENCRYPTED_FLAG:
                raise InputError(f"{label} is encrypted")
            if name.endswith("/"):
                (directory / name.lstrip("/")).mkdir(parents=True, exist_ok=True)
                continue
            target = directory / name
            target.parent.mkdir(parents=True, exist_ok=True)
            with archive.open(member) as source, target.open("wb") as file:
                shutil.copyfileobj(source, file)
            if (member.external_attr >> 16) & stat.S_IXUSR:
                target.chmod(0o755)


def _create_unsafe_member_error(label: str, name: str) -> InputError:
    return InputError(
        f"{label} contains {name!r}, which is a special file or points outside the archive"
    )
