import os
from concurrent.futures import ProcessPoolExecutor

import pyarrow.parquet as pq
import pytest

from zice.storage.cache import cached, file_digests

KEYS = [str(number) for number in range(50)]
VALUES = {key: key.encode() * 100 for key in KEYS}


def fetch(folder, asked=None):
    def compute(keys):
        (asked if asked is not None else []).extend(keys)
        return map(VALUES.get, keys)

    return cached(folder, KEYS, compute)


def test_finished_work_survives_a_failure(tmp_path):
    def fail_late(keys):
        yield from map(VALUES.get, keys[:35])
        raise OSError("No space left on device")

    with pytest.raises(OSError, match="No space"):
        cached(tmp_path, KEYS, fail_late)
    asked = []
    assert fetch(tmp_path, asked) == VALUES and asked == KEYS[35:]


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: data[:-20],
        lambda data: b"",
        lambda data: data[:150] + bytes([data[150] ^ 1]) + data[151:],
    ],
)
def test_a_damaged_entry_is_computed_again(tmp_path, damage):
    cached(tmp_path, KEYS[:10], lambda keys: map(VALUES.get, keys))
    part = next(tmp_path.iterdir())
    fetch(tmp_path)
    part.write_bytes(damage(part.read_bytes()))
    asked = []
    assert fetch(tmp_path, asked) == VALUES and len(asked) == 10


def test_a_long_job_leaves_one_file_and_damage_costs_only_the_values_near_it(tmp_path, monkeypatch):
    monkeypatch.setattr("zice.storage.cache.FIRST_SAVE_SECONDS", -1)
    monkeypatch.setattr("zice.storage.cache.UNSAVED_SHARE", -1)
    monkeypatch.setattr("zice.storage.cache.ROW_GROUP", 10)
    assert fetch(tmp_path) == VALUES
    (part,) = tmp_path.iterdir()
    values = pq.read_metadata(part).row_group(1).column(1)
    data = bytearray(part.read_bytes())
    data[values.data_page_offset + values.total_compressed_size - 1] ^= 1
    part.write_bytes(data)
    # Keys on both sides are found, so the damaged values between them were not read.
    assert cached(tmp_path, ["3", "44"], pytest.fail) == {key: VALUES[key] for key in ("3", "44")}
    asked = []
    assert fetch(tmp_path, asked) == VALUES and KEYS[10] in asked and KEYS[9] not in asked


def test_jobs_share_one_cache(tmp_path):
    with ProcessPoolExecutor(3) as pool:
        assert list(pool.map(fetch, [tmp_path] * 6)) == [VALUES] * 6
    asked = []
    assert fetch(tmp_path, asked) == VALUES and not asked


def test_digests_follow_content_not_dates(tmp_path):
    (file := tmp_path / "a").write_bytes(b"abc")
    digest, missing = file_digests([file, tmp_path / "b"], tmp_path)
    assert digest.startswith("ba7816bf8f01cfea") and missing is None
    status = file.stat()
    file.write_bytes(b"abd")
    os.utime(file, ns=(status.st_atime_ns, status.st_mtime_ns))
    assert file_digests([file], tmp_path) != [digest]


def test_a_file_is_read_once_the_right_to_read_it_is_given(tmp_path, monkeypatch):
    def refuse(*_):
        raise PermissionError

    (file := tmp_path / "a").write_bytes(b"abc")
    with monkeypatch.context() as patch:
        patch.setattr("hashlib.file_digest", refuse)
        assert file_digests([file], tmp_path) == [None]
    assert file_digests([file], tmp_path)[0].startswith("ba7816bf8f01cfea")
