import io
import re
import sys

import pytest

from gofast.cli.console import Console


class Terminal(io.StringIO):
    def isatty(self):
        return True


@pytest.fixture
def drawn(monkeypatch):
    """What a step shows on standard error, without colours and cursor movements."""

    def draw(total=None, finished=None, *, stream=Terminal, quiet=False):
        monkeypatch.setenv("TERM", "xterm")
        monkeypatch.setattr(sys, "stderr", screen := stream())
        console = Console()
        console.quiet = quiet
        with console.step("Working", total) as advance:
            if finished is not None:
                advance(finished)
        return re.sub(r"\x1b\[[0-9;?]*\w|[━╸╺]", "", screen.getvalue()).split()

    return draw


def test_a_terminal_shows_how_far_a_step_has_come(drawn):
    assert {"Working", "3/8", "left"} <= set(drawn(8, 3))
    assert {"Working", "1,200"} <= set(drawn(None, 1200))


def test_a_step_with_nothing_to_count_shows_only_its_time(drawn):
    assert {word for word in drawn() if ":" not in word} == {"Working"}


def test_there_is_no_bar_in_a_log_or_when_quiet(drawn):
    assert drawn(8, 3, stream=io.StringIO) == drawn(8, 3, quiet=True) == []
