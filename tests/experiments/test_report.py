import json
import re

import numpy as np
import pytest

from gofast import InputError
from gofast.experiments.plots import Plot, Series
from gofast.experiments.report import Report, Table

HOSTILE = "=<script>alert(1)</script>"


@pytest.fixture
def report():
    report = Report(HOSTILE, HOSTILE, "Someone (2000)", {"seed": 3, HOSTILE: [HOSTILE]})
    rows = [(HOSTILE, np.int64(1200), np.float32(0.25), 0.5), ("b", 2, np.nan, None)]
    report.add(Table("first", HOSTILE, ["name", "codes", "F", "paper_F"], rows, HOSTILE))
    report.add(Plot(HOSTILE, HOSTILE, HOSTILE, [Series(HOSTILE, [0, 1], [0, 0.5], published=True)], [HOSTILE, "b"]))
    report.add(Plot("One point", "x", "y", [Series("a", [2], [0])]))
    report.add(Table("empty", "Empty", ["name"], []))
    report.skip(HOSTILE, HOSTILE)
    return report


def test_the_files_hold_the_same_figures(report, tmp_path):
    page = report.write(tmp_path / "new" / "folder")
    assert sorted(path.name for path in page.parent.iterdir()) == ["first.tsv", "report.html", "results.json"]
    assert page.with_name("first.tsv").read_text().splitlines()[1:] == [f"'{HOSTILE}\t1200\t0.25\t0.5", "b\t2\t\t"]
    results = json.loads(page.with_name("results.json").read_text())
    assert results["settings"]["seed"] == 3
    assert results["tables"]["first"][1] == {"name": "b", "codes": 2, "F": None, "paper_F": None}
    assert '<td class="number">0.250</td><td class="number paper">0.500</td>' in page.read_text()


def test_the_page_stands_alone_and_users_text_stays_text(report, tmp_path):
    page = report.write(tmp_path).read_text()
    assert not re.search(r"<script|<link|src=|https?:|url\(|nan", page)
    assert page.count('<svg class="plot"') == 2
    assert "(other data)" in page


def test_only_gofasts_own_results_are_replaced(report, tmp_path):
    report.write(tmp_path)
    report.write(tmp_path)
    (tmp_path / "results.json").write_text('{"mine": 1}')
    with pytest.raises(InputError, match="did not write it"):
        report.write(tmp_path)
    with pytest.raises(InputError, match="not a folder"):
        report.write(tmp_path / "results.json" / "inside")
    assert (tmp_path / "results.json").read_text() == '{"mine": 1}'
