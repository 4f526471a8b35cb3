import csv
import gzip
import json
from functools import partial

import numpy as np
import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from python_calamine import CalamineWorkbook
from scoring.scripted import Scripted

from gofast import Document
from gofast.core.errors import InputError
from gofast.io.reading.cells import unguarded
from gofast.output import excel, standoff, tables, trec
from gofast.output.rows import Indexed, RowFormatter, json_cell, text_cells
from gofast.output.suggestions import write_suggestions
from gofast.output.tables import open_lists, open_table

FORMULAS = ["=1+1", "+cmd|' /C calc'!A0", "-2+3", "@SUM(A1)", " =1", "\t=1", '=HYPERLINK("x")', "{=1}"]
DATES = ["SEPT2", "MARCH1", "Dec1", "Oct-4", "2-Sep", "2310009E13"]


def written(path, rows, header=("text",)):
    with open_table(path, header) as table:
        table.write_rows(rows)
    return path


def cells(path):
    with path.open(newline="", encoding="utf-8") as file:
        return list(csv.reader(file, delimiter="," if path.suffix == ".csv" else "\t"))


def test_each_kind_of_column_is_written_plainly(tmp_path):
    with open_table(tmp_path / "t.tsv", ["a", "b", "c", "d", "e"]) as table:
        names = Indexed(["β", "y"], np.array([0, -1]))
        table.write([names, np.float32([-0.1, np.nan]), np.array([True, False]), [["p", "q"], None], [-3, 0.5]])
        table.write([[], np.empty(0), [], [], []])
    assert (tmp_path / "t.tsv").read_text() == "a\tb\tc\td\te\nβ\t-0.1\ttrue\tp; q\t-3\n\t\tfalse\t\t0.5\n"


@pytest.mark.parametrize("name", ["t.tsv", "t.xlsx"])
def test_arrays_are_written_as_lists_are(tmp_path, name):
    numbers = np.arange(40)
    columns = [numbers % 3, numbers - 5, numbers / 4, numbers > 9, Indexed(np.array([0.5, -7]), numbers % 3 - 1)]
    with open_table(tmp_path / name, "abcde") as table:
        table.write(columns)
    lists = [*(column.tolist() for column in columns[:-1]), [[None, 0.5, -7.0][n % 3] for n in numbers]]
    slow = written(tmp_path / f"slow-{name}", zip(*lists, strict=True), "abcde")
    read = cells if name == "t.tsv" else lambda path: list(openpyxl.load_workbook(path).active.values)
    assert read(tmp_path / name) == read(slow)


CELL_FORMATS = {
    "tsv": text_cells(partial(tables._delimited_cell, "\t")),
    "csv": text_cells(partial(tables._delimited_cell, ",")),
    "json": json_cell,
    "trec": text_cells(trec._field),
    "pubtator": text_cells(partial(standoff._without, standoff._NOT_IN_A_LINE)),
    "bioc": standoff._XML.text,
    "bioc-json": standoff._JSON.text,
}


def formatted(column, cell=json_cell):
    return RowFormatter("%s", cell).groups([column], np.arange(len(column) + 1))


@pytest.mark.parametrize("cell", CELL_FORMATS.values(), ids=CELL_FORMATS)
def test_the_shortcut_for_plain_words_writes_what_the_format_does(cell):
    characters = [*map(chr, range(130)), "β", "\ud800"]
    texts = [shape.format(c) for c in characters for shape in ("{}", "{}a", "a{}", "a{}a")]
    texts += ["", "a_x0041_b", "a" * 40_000, *FORMULAS, *DATES]
    assert formatted(texts, cell) == list(map(cell, texts))


@given(st.lists(st.floats(width=32, allow_nan=False, allow_infinity=False)), st.lists(st.integers(-(2**63), 2**63 - 1)))
def test_numbers_keep_their_value_and_scores_six_decimals(floats, integers):
    assert list(map(int, formatted(np.array(integers, np.int64)))) == integers
    found = [json.loads(cell) for cell in formatted(np.float32(floats))]
    assert found == [np.round(value, 6) if abs(value) < 1e9 else value for value in floats]


@pytest.mark.parametrize("name", ["t.tsv", "t.csv"])
def test_no_cell_starts_a_formula(tmp_path, name):
    found = cells(written(tmp_path / name, [[text] for text in [*FORMULAS, '"=1+1"']]))
    assert len(found) == len(FORMULAS) + 2
    assert not any(cell.strip().startswith(tuple("=+-@")) for (cell,) in found)


@pytest.mark.parametrize("name", ["t.tsv", "t.csv"])
def test_no_gene_symbol_becomes_a_date(tmp_path, name):
    rows = [[text] for text in [*DATES, "MARCHF1", "12345"]]
    assert cells(written(tmp_path / name, rows))[1:] == [[f"'{text}"] for text in DATES] + rows[-2:]


@pytest.mark.parametrize("name", ["t.tsv", "t.csv"])
@given(texts=st.lists(st.text("=-'\",; aβ\t\n\r\u2028") | st.sampled_from(DATES), max_size=5))
def test_text_comes_back_on_one_line(tmp_path, name, texts):
    path = written(tmp_path / name, [[text, 1] for text in texts], ["text", "number"])
    assert len(path.read_text().splitlines()) == len(texts) + 1
    flat = [text.translate(dict.fromkeys(map(ord, "\t\n\r\u2028"), " ")) for text in texts]
    assert [unguarded(text) for text, _ in cells(path)[1:]] == flat


def test_excel_stores_text_as_text(tmp_path):
    texts = [*FORMULAS, *DATES, "007", "1-2", "3/4", "1" * 20, "https://example.org", "<r></is><f>1+1</f></r>"]
    path = written(tmp_path / "t.xlsx", [[text, -0.5, True] for text in texts], ["code", "b", "c"])
    rows = list(openpyxl.load_workbook(path).active.iter_rows(min_row=2))
    assert [[cell.value for cell in row] for row in rows] == [[text, -0.5, True] for text in texts]
    assert {(row[0].data_type, row[0].number_format, row[0].hyperlink) for row in rows} == {("s", "@", None)}


def test_excel_keeps_odd_characters_and_empty_cells_in_place(tmp_path):
    rows = [["", 1, " a & β\n"], [None, float("nan"), "bell\x07\0\r _x0041_"]]
    path = written(tmp_path / "t.xlsx", rows, ["a", "b", "c"])
    found = CalamineWorkbook.from_path(str(path)).get_sheet_by_index(0).to_python()
    assert found == [["a", "b", "c"], ["", 1, rows[0][2]], ["", "", rows[1][2]]]
    assert list(openpyxl.load_workbook(written(path, [])).active.values) == [("text",)]


def test_excel_goes_on_in_another_sheet(tmp_path, monkeypatch):
    monkeypatch.setattr(excel, "SHEET_ROWS", 3)
    book = openpyxl.load_workbook(written(tmp_path / "t.xlsx", [[1], [2], [3]]))
    assert [list(sheet.values) for sheet in book] == [[("text",), (1,), (2,)], [("text",), (3,)]]


@pytest.mark.parametrize("text", ["a" * 32_768, "🧬" * 16_384, ["ab"] * 9000], ids=["letters", "pairs", "list"])
def test_excel_refuses_text_that_a_cell_cannot_hold(tmp_path, text):
    with pytest.raises(InputError, match=r"the abstract of b is longer .* \.jsonl"):
        written(tmp_path / "t.xlsx", [["a", "fits"], ["b", text]], ["id", "abstract"])
    assert not list(tmp_path.iterdir())
    assert openpyxl.load_workbook(written(tmp_path / "t.xlsx", [["a" * 32_767]])).active["A2"].value == "a" * 32_767


def test_a_workbook_of_suggestions_has_each_documents_title(tmp_path):
    write_suggestions(Scripted(), [Document("one", f"{Scripted.codes[0]}:1"), Document("two")], tmp_path / "s.xlsx")
    rows = openpyxl.load_workbook(tmp_path / "s.xlsx").active.values
    assert [row[:2] for row in rows] == [
        ("document", "document_title"),
        ("one", f"{Scripted.codes[0]}:1"),
        ("two", None),
    ]


def test_excel_has_titles_links_a_filter_and_a_frozen_header(tmp_path, monkeypatch):
    monkeypatch.setattr(excel, "SHEET_LINKS", 4)
    documents = [Document("1234567", "=A title"), Document("12", "x" * 40_000), Document("2345678", "Past the limit")]
    with open_lists(tmp_path / "t.xlsx", "suggestions", ["code", "score"], "xlsx") as write:
        write(documents, np.array([0, 2, 2, 2]), [["GO:0006915", "D017209"], np.float32([0.1, 2])])
    sheet = openpyxl.load_workbook(tmp_path / "t.xlsx").active
    assert list(sheet.values) == [
        ("document", "document_title", "code", "score"),
        ("1234567", "=A title", "GO:0006915", 0.1),
        ("1234567", "=A title", "D017209", 2),
        ("12", "x" * 1000 + "…", None, None),
        ("2345678", "Past the limit", None, None),
    ]
    assert {cell.coordinate: cell.hyperlink.target for row in sheet for cell in row if cell.hyperlink} == {
        **dict.fromkeys(["A2", "A3"], "https://pubmed.ncbi.nlm.nih.gov/1234567/"),
        "C2": "https://amigo.geneontology.org/amigo/term/GO:0006915",
        "C3": "https://meshb.nlm.nih.gov/record/ui?ui=D017209",
    }
    assert (sheet.freeze_panes, sheet.auto_filter.ref) == ("A2", "A1:D5")
    assert sheet.column_dimensions["D"].width < sheet.column_dimensions["C"].width < sheet.column_dimensions["B"].width


def test_the_suffix_chooses_format_and_compression(tmp_path):
    path = written(tmp_path / "t.JSONL.gz", [["=1", np.int64(2)]], ["the text", "n"])
    assert json.loads(gzip.decompress(path.read_bytes())) == {"the text": "=1", "n": 2}
    with pytest.raises(InputError, match="xlsx"):
        written(tmp_path / "t.xls", [])


@pytest.mark.parametrize("name", ["t.tsv", "t.xlsx", "t.csv.gz"])
def test_a_failure_leaves_the_old_file(tmp_path, name):
    (tmp_path / name).write_text("old")
    with pytest.raises(KeyboardInterrupt), open_table(tmp_path / name, ["a"]) as table:
        table.write([[1]])
        raise KeyboardInterrupt
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [(name, "old")]
