import hashlib

import pytest

from rereview_core.canonical import sha256_hex


@pytest.mark.parametrize("size", [0, 1, 16 << 10, (16 << 10) + 1, 1 << 20])
def test_short_and_long_data_hash_as_hashlib_does(size):
    assert sha256_hex(b"x" * size) == hashlib.sha256(b"x" * size).hexdigest()
