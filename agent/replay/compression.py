"""Compression and decompression of replay files, with limits on the size."""

import gzip
import json
import lzma
import zlib
from io import BufferedIOBase, BytesIO
from pathlib import Path
from typing import IO
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile

MAX_MEGABYTES = 128  # both compressed and decompressed
MAX_COMPRESSION_LAYERS = 3


def read_text(path: Path) -> str:
    """Decompresses and decodes `path`. Raises ValueError if it is corrupt or exceeds a limit."""
    with path.open("rb") as file:
        content = _read_within_limit(file, "it is larger than")
    for _ in range(MAX_COMPRESSION_LAYERS + 1):
        try:
            stream = _open_decompressor(content)
            if stream is None:
                return content.decode(json.detect_encoding(content))
            content = _read_within_limit(stream, "it decompresses to more than")
        except (OSError, EOFError, RuntimeError, BadZipFile, lzma.LZMAError, zlib.error) as error:
            raise ValueError(f"it cannot be decompressed: {error}") from None
        except UnicodeDecodeError as error:
            raise ValueError(f"it is not {error.encoding.upper()} text") from None
    raise ValueError(f"it has more than {MAX_COMPRESSION_LAYERS} layers of compression")


def compress_for_path(content: bytes, path: Path) -> bytes:
    """Compresses `content` as the suffix of `path` implies, if it names a compression."""
    suffix = path.suffix.lower()
    if suffix == ".gz":
        return gzip.compress(content, mtime=0)
    if suffix == ".xz":
        return lzma.compress(content)
    if suffix in (".zip", ".luxr"):
        buffer = BytesIO()
        with ZipFile(buffer, "w", ZIP_DEFLATED) as archive:
            archive.writestr("replay.json", content)
        return buffer.getvalue()
    return content


def _open_decompressor(content: bytes) -> IO[bytes] | BufferedIOBase | None:
    """Detects the compression by its magic number. Returns None for uncompressed `content`."""
    if content.startswith(b"\x1f\x8b"):
        return gzip.GzipFile(fileobj=BytesIO(content))
    if content.startswith(b"\xfd7zXZ"):
        return lzma.LZMAFile(BytesIO(content))
    if content.startswith(b"PK"):
        archive = ZipFile(BytesIO(content))
        # The macOS Finder adds metadata files to every archive.
        names = [
            name
            for name in archive.namelist()
            if not name.endswith(("/", ".DS_Store")) and not name.startswith("__MACOSX/")
        ]
        if len(names) != 1:
            raise ValueError(f"the archive holds {len(names)} files, not one replay")
        return archive.open(names[0])
    return None


def _read_within_limit(file: IO[bytes] | BufferedIOBase, error_prefix: str) -> bytes:
    chunks = []
    while chunk := file.read(2**20):
        chunks.append(chunk)
        if len(chunks) > MAX_MEGABYTES:
            raise ValueError(f"{error_prefix} {MAX_MEGABYTES} MB")
    return b"".join(chunks)
