import gzip

import pytest

from lamplighter import InputError, read_replay
from lamplighter.replay import compression
from tests.replay.samples import (
    write_sample,
)


@pytest.mark.parametrize(
    ("compress", "cause"), [(bytes, "larger than"), (gzip.compress, "decompresses to")]
)
def test_sizes_are_limited(tmp_path, monkeypatch, compress, cause):
    monkeypatch.setattr(compression, "MAX_MEGABYTES", 1)
    with pytest.raises(InputError, match=cause):
        read_replay(write_sample(tmp_path, compress(b" " * (2**20 + 1))))
