"""A model, cache or shard that has been opened no longer depends on its file."""

import os
import shutil
import subprocess
import sys

import numpy as np
import pytest

from gofast import InputError
from gofast.cli.demo import SAMPLE
from gofast.io import archive
from gofast.io.archive import Archive, write_archive

# In a process of its own, because reading a mapped file that has been cut short would end it.
OVERWRITING = """
import sys, gofast
model, texts = gofast.Model.load(sys.argv[1]), ["Caspases in apoptosis"]
expected = gofast.Model.load(sys.argv[2])
open(sys.argv[1], "wb").write(bytes(int(sys.argv[3])))
assert model.suggest(texts, explain=True) == expected.suggest(texts, explain=True)
assert dict(model.vocabulary) == dict(expected.vocabulary)
"""


def test_a_model_goes_on_when_its_file_is_emptied_or_overwritten(run, tmp_path):
    run("train", SAMPLE / "train.jsonl", "--vocabulary", SAMPLE / "terms.obo", "-o", tmp_path / "kept")
    for size in (0, 10**6):
        served = shutil.copyfile(tmp_path / "kept", tmp_path / "served")
        subprocess.run([sys.executable, "-c", OVERWRITING, served, tmp_path / "kept", str(size)], check=True)


@pytest.fixture
def path(tmp_path):
    write_archive(tmp_path / "file", "test", 1, None, {"small": b"abc", "large": np.arange(2**18)})
    return tmp_path / "file"


@pytest.mark.parametrize("size", [0, 2**22])
def test_a_file_that_is_overwritten_while_it_is_read_is_refused(path, monkeypatch, size):
    crc32 = archive.crc32

    def overwriting(content, *checksum):
        if len(content) > 1000:
            path.write_bytes(bytes(size))
        return crc32(content, *checksum)

    monkeypatch.setattr(archive, "crc32", overwriting)
    with pytest.raises(InputError, match="changed while it was being read"):
        Archive(path, "test", 1)


def test_damage_is_found_on_opening_even_if_the_file_keeps_its_date(path):
    large, before = Archive(path, "test", 1).array("large"), path.stat()
    assert (large[-1], large.flags.writeable, large.ctypes.data % 64) == (2**18 - 1, False, 0)
    with path.open("r+b") as file:
        file.seek(2**20)
        file.write(b"\xff")
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    with pytest.raises(InputError, match="large fails its checksum"):
        Archive(path, "test", 1)
