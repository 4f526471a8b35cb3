"""A model's long checks are made once for each version of its file."""

import os
import zlib

import numpy as np
import pytest

from gofast import InputError
from gofast.archive import Archive, write_archive


@pytest.fixture
def path(tmp_path, monkeypatch):
    monkeypatch.setenv("GOFAST_CACHE", str(tmp_path / "cache"))
    write_archive(tmp_path / "file", "test", 1, None, {"large": np.arange(2**18)})
    return tmp_path / "file"


@pytest.fixture
def bytes_checked(path, monkeypatch):
    sizes, crc32 = [], zlib.crc32
    monkeypatch.setattr(zlib, "crc32", lambda content: sizes.append(memoryview(content).nbytes) or crc32(content))

    def load():
        sizes.clear()
        assert Archive(path, "test", 1, remember=True).array("large")[-1] == 2**18 - 1
        return sum(sizes)

    return load


@pytest.fixture
def settled(monkeypatch):
    monkeypatch.setattr("gofast.archive._CLOCK_TICK", -1)


def test_a_second_load_reads_only_the_header(bytes_checked, settled):
    assert bytes_checked() > 2**21
    assert bytes_checked() < 1000


def test_a_file_that_was_just_written_is_not_remembered(bytes_checked):
    assert bytes_checked() == bytes_checked() > 2**21


def test_damage_after_a_load_is_found_even_if_the_file_keeps_its_date(path, bytes_checked, settled):
    bytes_checked()
    before = path.stat()
    while path.stat().st_ctime_ns == before.st_ctime_ns:
        with path.open("r+b") as file:
            file.seek(100_000)
            file.write(b"\xff")
        os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    for _ in range(2):
        with pytest.raises(InputError, match="large fails its checksum"):
            bytes_checked()


def test_loading_needs_no_cache(path, bytes_checked, settled, monkeypatch):
    monkeypatch.setenv("GOFAST_CACHE", str(path / "no-folder"))
    assert bytes_checked() == bytes_checked() > 2**21
