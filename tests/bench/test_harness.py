"""The benchmark harness reports what happened: times, memory, ratios, and losses."""

import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest

ROOT = Path(__file__).resolve().parents[2]
sys.path.insert(0, str(ROOT))

from bench import Measurement, Table, accuracy, measure_command  # noqa: E402
from bench.chart import chart  # noqa: E402
from bench.errors import BenchError  # noqa: E402
from bench.report import page  # noqa: E402
from bench.results import Result, suite  # noqa: E402
from bench.suites import NAMES  # noqa: E402


def test_a_command_gets_its_own_peak_memory_and_not_its_parents():
    ballast = b"x" * 200_000_000
    taken = measure_command([sys.executable, "-c", "b'x' * int(60e6)"], repeats=2, seconds=60)
    assert len(taken.wall) == len(taken.cpu) == 2
    assert 60e6 < taken.peak < len(ballast) / 2


def test_a_failing_contender_is_reported_with_its_output():
    with pytest.raises(BenchError, match="no such luck"):
        measure_command([sys.executable, "-c", "raise SystemExit('no such luck')"])


def sorting(title, **options):
    table = Table(title, per="code", **options)
    table.add("gofast", Measurement(wall=[1.0, 2.0, 3.0]), items=100, figures={"P@5": 0.5})
    table.add_peer("slow", Measurement(wall=[4.0], versions={"slow": "1.2"}), items=10)
    table.add_peer("quick", Measurement(wall=[1.0]), items=100, figures={"P@5": 0.25})
    return table


def test_the_page_and_the_chart_scale_samples_and_show_losses():
    results = [
        Result("solver", "2026-01-01", "A machine", "gofast (abc)", [sorting("Sorting <things>")]),
        Result("corners", "2026-01-02", "A machine", "gofast (def)", [sorting("Briefly", chart=False, brief=True)]),
    ]
    text = " ".join(page(results).split())
    assert "| gofast | 20.0 ms | | 0.500 | | slow | 400 ms | 20.0× | | | quick | 10.0 ms | **0.500×** | 0.250 |" in text
    assert "| Briefly | 20.0 ms | quick | 10.0 ms | **0.500×** | 0.500 / 0.250 |" in text
    assert "On A machine: - 2026-01-01, gofast (abc): `solver` - 2026-01-02, gofast (def): `corners`" in text
    assert "Peers: slow 1.2." in text
    labels = list(ElementTree.fromstring(chart(results)).itertext())
    assert "Sorting <things>" in labels
    assert "0.500× quick" in labels
    assert "Briefly" not in labels


def test_the_measures_agree_with_a_worked_example():
    ranked, labels = [["a", "x", "b"], ["y"]], [{"a", "b", "c"}, {"d"}]
    assert accuracy.precision(ranked, labels, 2) == 0.25
    assert accuracy.mean_average_precision(ranked, labels) == pytest.approx((1 + 2 / 3) / 3 / 2)
    assert accuracy.micro_f1(ranked, labels) == 0.5


def test_an_unknown_suite_is_refused():
    done = subprocess.run([sys.executable, "-m", "bench", "nothing"], cwd=ROOT, capture_output=True, text=True)
    assert done.returncode == 2
    assert "no suite nothing" in done.stderr


@pytest.mark.parametrize("name", NAMES)
def test_a_suite_can_be_imported(name):
    assert callable(suite(name).run)
