import shutil
from pathlib import Path

import pytest

from gofast.cli.demo import SAMPLE


@pytest.fixture
def papers(tmp_path, monkeypatch):
    """A working folder with terms.obo, and the sample's documents in papers/p0.jsonl to papers/p2.jsonl."""
    monkeypatch.chdir(tmp_path)
    shutil.copyfile(SAMPLE / "terms.obo", "terms.obo")
    Path("papers").mkdir()
    lines = (SAMPLE / "train.jsonl").read_text().splitlines(keepends=True)
    for part in range(3):
        Path(f"papers/p{part}.jsonl").write_text("".join(lines[part::3]))
