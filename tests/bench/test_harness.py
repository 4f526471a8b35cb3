"""The benchmark harness reports what happened: times, memory, ratios, and losses."""

import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest

ROOT = Path(__file__).resolve().parents[2]
sys.path.insert(0, str(ROOT))

from bench import Measurement, Table, measure_command  # noqa: E402
from bench.chart import chart  # noqa: E402
from bench.errors import BenchError  # noqa: E402
from bench.report import page  # noqa: E402
from bench.results import Result  # noqa: E402


def test_a_command_gets_its_own_peak_memory_and_not_its_parents():
    ballast = b"x" * 200_000_000
    taken = measure_command([sys.executable, "-c", "b'x' * int(60e6)"], repeats=2, seconds=60)
    assert len(taken.wall) == len(taken.cpu) == 2
    assert 60e6 < taken.peak < len(ballast) / 2


def test_a_failing_contender_is_reported_with_its_output():
    with pytest.raises(BenchError, match="no such luck"):
        measure_command([sys.executable, "-c", "raise SystemExit('no such luck')"])


def test_the_page_and_the_chart_scale_samples_and_show_losses():
    table = Table("Sorting <things>", per="code")
    table.add("gofast", Measurement(wall=[1.0, 2.0, 3.0]), items=100, figures={"P@5": 0.5})
    table.add_peer("slow", Measurement(wall=[4.0], versions={"slow": "1.2"}), items=10, target=5)
    table.add_peer("quick", Measurement(wall=[1.0]), items=100, target=2)
    results = [Result("sorting", "Sorting", "", "2026-01-01", "A machine", "gofast", [table])]
    text = " ".join(page(results, "wall").split())
    assert "| gofast | 20.0 ms | 100% of 3 | | | 0.500 |" in text
    assert "| slow | 400 ms | one run | 20.0× | 5×, met |" in text
    assert "- Sorting <things>: 0.500× quick, for a target of 2×." in text
    assert "Peers: slow 1.2." in text
    labels = list(ElementTree.fromstring(chart(results, "wall")).itertext())
    assert "Sorting <things>" in labels
    assert "0.500× quick" in labels


def test_an_unknown_suite_is_refused():
    done = subprocess.run([sys.executable, "-m", "bench", "nothing"], cwd=ROOT, capture_output=True, text=True)
    assert done.returncode == 2
    assert "no suite nothing" in done.stderr


def test_the_survey_has_a_row_for_every_command_call_and_route(monkeypatch):
    from bench.suites.survey import PARTS
    from bench.survey import calls, commands, routes

    assert [part.missing() for part in PARTS] == [set()] * 3
    monkeypatch.setattr(commands, "ROWS", commands.ROWS[:-3])
    monkeypatch.setattr(calls, "ROWS", [row for row in calls.ROWS if row[0] not in ("Model.only", "train_svms")])
    monkeypatch.setattr(routes, "GETS", routes.GETS[:-1])
    assert [part.missing() for part in PARTS] == [{"download"}, {"Model.only", "train_svms"}, {"/"}]
