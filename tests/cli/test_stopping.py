"""A run that is stopped leaves nothing behind."""

import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from gofast.io.saving import replacing

pytestmark = pytest.mark.usefixtures("papers")


def partial_files():
    return list(Path().glob(".*.partial"))


@pytest.fixture
def writing():
    """Starts a command that has opened its output and is waiting for its input."""
    processes = []

    def start(output, **options):
        before = len(partial_files())
        Path("scratch").mkdir(exist_ok=True)
        words = sys.executable, "-m", "gofast", "convert", "-", "-o", output
        environment = os.environ | {"TMPDIR": str(Path("scratch").resolve())}
        processes.append(subprocess.Popen(words, stdin=subprocess.PIPE, env=environment, **options))
        while len(partial_files()) == before or (output.endswith("xlsx") and not any(Path("scratch").glob("*/*"))):
            assert processes[-1].poll() is None
            time.sleep(0.02)
        return processes[-1]

    yield start
    for process in processes:
        with process:
            process.kill()


@pytest.mark.parametrize(("number", "output"), [(signal.SIGTERM, "out.xlsx"), (signal.SIGHUP, "out.jsonl")])
def test_a_signal_removes_the_temporary_files(writing, number, output):
    Path(output).write_text("old")
    process = writing(output, preexec_fn=lambda: signal.signal(number, signal.SIG_DFL))
    process.send_signal(number)
    assert process.wait() == -number
    assert (partial_files(), list(Path("scratch").iterdir()), Path(output).read_text()) == ([], [], "old")


def test_a_later_run_removes_what_a_kill_left_but_not_what_a_live_run_is_writing(writing, run):
    live = writing("out.jsonl", preexec_fn=lambda: signal.signal(signal.SIGHUP, signal.SIG_IGN))
    being_written = partial_files()
    killed = writing("out.jsonl")
    killed.kill()
    killed.wait()
    live.send_signal(signal.SIGHUP)  # As under nohup.
    run("convert", "papers", "-o", "out.jsonl")
    assert partial_files() == being_written
    live.communicate(b'{"id": "a", "title": "The last to finish"}\n')
    assert (live.returncode, partial_files()) == (0, [])
    assert "The last to finish" in Path("out.jsonl").read_text()


def test_one_program_can_write_a_long_name_twice_at_once_and_keeps_its_signals():
    path, handler = Path("n" * 255), signal.getsignal(signal.SIGTERM)
    with replacing(path) as outer, replacing(path):
        outer.write(b"outer")
    assert (path.read_text(), signal.getsignal(signal.SIGTERM)) == ("outer", handler)
