"""With --fail-skips, which `.ci/run` gives, a run cannot pass for want of what its tests need."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest


@pytest.mark.parametrize(
    ("source", "options", "passes"),
    [
        ("def test_data(shared): shared('absent')", [], True),
        ("def test_data(shared): shared('absent')", ["--fail-skips"], False),
        ("pytest.importorskip('absent_library')", ["--fail-skips"], False),
        ("def test_kernel(): pytest.skip('this processor lacks AVX-512')", ["--fail-skips"], True),
    ],
)
def test_a_skip_fails_the_run_only_when_asked(tmp_path, source, options, passes):
    folder = tmp_path / "tests"
    folder.mkdir()
    shutil.copy(Path(__file__).parents[1] / "conftest.py", folder)
    (folder / "test_one.py").write_text(f"import pytest\ndef test_other(): pass\n{source}\n")
    done = subprocess.run([sys.executable, "-m", "pytest", *options], cwd=folder, capture_output=True, text=True)
    assert (done.returncode == 0, "allows no skip" not in done.stdout) == (passes, passes), done.stdout
