from pathlib import Path

import pytest

from lamplighter import InputError
from lamplighter.cli.output_paths import validate_output_path
from lamplighter.suffixes import get_format_suffix, validate_directory_suffix

ARCHIVE_SUFFIXES = (".tar.gz", ".tgz")


def validate_suffix(path, suffixes):
    validate_output_path(path, [], suffixes)


@pytest.mark.parametrize("name", ["a.tar.gz", "v1.2.TAR.GZ"])
def test_format_suffix_is_found_in_any_case(name):
    assert get_format_suffix(Path(name), ARCHIVE_SUFFIXES) == ".tar.gz"


@pytest.mark.parametrize("name", ["a.zip", "a.gz", "a.tgz.png", "a.tgz/b.png"])
@pytest.mark.parametrize("validate", [get_format_suffix, validate_suffix])
def test_other_suffix_is_rejected(validate, name):
    with pytest.raises(InputError, match=rf"^{name}: .* must end in \.tar\.gz or \.tgz$"):
        validate(Path(name), ARCHIVE_SUFFIXES)


@pytest.mark.parametrize("name", ["archive", "/dev/stdout"])
def test_name_without_a_suffix_requires_a_default_format(name):
    validate_suffix(Path(name), ARCHIVE_SUFFIXES)
    with pytest.raises(InputError):
        get_format_suffix(Path(name), ARCHIVE_SUFFIXES)


def test_only_a_new_directory_named_like_a_file_is_rejected(tmp_path):
    (tmp_path / "existing.json").mkdir()
    for name in "existing.json", "run-1.5", "results":
        validate_directory_suffix(tmp_path / name)
    with pytest.raises(InputError, match=r"a directory, not a \.csv file"):
        validate_directory_suffix(tmp_path / "results.csv")
