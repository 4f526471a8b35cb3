"""Columns that may negate a row are understood or refused, and no column of codes or sheet is lost."""

import pytest
import xlsxwriter

from gofast import InputError
from gofast.core.errors import GofastWarning
from gofast.corpus.annotations import read_annotations, read_links
from gofast.evaluation.runs import read_run
from gofast.output import excel
from gofast.output.tables import open_table

pytestmark = pytest.mark.filterwarnings("error::gofast.core.errors.GofastWarning")

UNDERSTOOD = [
    ("status", "accepted", "rejected"),
    ("Review Status", "Approved", "DECLINED"),
    ("curator_decision", "keep", "remove"),
    ("Correct?", "WAHR", "FALSCH"),
    ("is_valid", "1", "0"),
    ("rejected", "", "x"),
    ("Exclude", "no", "yes"),
    ("decision 1,decision 2", "yes,yes", "yes,no"),
    ("decision,wrong", "accepted,", "accepted,Y"),
    ("decision,comment", "accepted,", "rejected,wrong"),
]
REFUSED = [
    ("status", "accepted", "R2"),
    ("rejected", "", "by Ann"),
    ("opinion", "fine", "Rejected"),
    ("comment", "", "wrong"),
    ("note", "", "Rejected by Ann"),
    ("gold", "1", "0"),
    ("checked", "yes", "no"),
    ("reason rejected", "", "too general"),
    ("", "", "rejected"),
]


@pytest.mark.parametrize(("header", "yes", "no"), UNDERSTOOD)
def test_a_rejected_row_is_a_rejection_and_no_link(saved, header, yes, no):
    annotations = read_annotations(saved(f"pmid,code,{header}\n1,a,{yes}\n1,b,{no}\n"))
    assert annotations.decisions["1"].pop("b") is False
    assert annotations.labels == {"1": ["a"]} or annotations.decisions == {"1": {"a": True}}
    with pytest.warns(GofastWarning, match="line 3: left out 1 link marked as rejected"):
        assert list(read_links(saved(f"pmid,gene,{header}\n1,a,{yes}\n1,b,{no}\n"))) == ["a"]


@pytest.mark.parametrize(("read", "column"), [(read_annotations, "code"), (read_links, "gene")])
@pytest.mark.parametrize(("header", "yes", "no"), REFUSED)
def test_a_column_that_may_reject_a_row_is_refused_with_the_remedy(saved, read, column, header, yes, no):
    with pytest.raises(InputError, match=f"line 3: .*(?i:'{no}').*remove it"):
        read(saved(f"pmid,{column},{header}\n1,a,{yes}\n1,b,{no}\n"))


@pytest.mark.parametrize(
    ("header", "yes", "no"),
    [
        ("negated", "false", "true"),
        ("negation,relation", ",enables", "NOT,enables"),
        ("qualifier,relation", ",enables", ",NOT|enables"),
        ("qualifier,decision", ",accepted", "NOT,accepted"),
    ],
)
def test_a_not_in_any_of_its_columns_is_no_label_and_no_link(saved, header, yes, no):
    annotations = read_annotations(saved(f"pmid,code,{header}\n1,a,{yes}\n1,b,{no}\n"))
    assert list((annotations.labels or annotations.decisions)["1"]) == ["a"]
    with pytest.warns(GofastWarning, match="1 link marked as rejected or NOT"):
        assert list(read_links(saved(f"pmid,gene,{header}\n1,a,{yes}\n1,b,{no}\n"))) == ["a"]


def test_a_mark_with_no_header_is_refused(saved):
    for read in (read_annotations, read_links):
        with pytest.raises(InputError, match=r"line 3: .*needs a header"):
            read(saved("1\ta\n2\tb\n3\tc\trejected\n"))


def test_rows_that_give_nothing_are_counted(saved, notes):
    read_annotations(saved("pmid,code,status\n1,a,accepted\n1,b,\n1,c,pending\n"), progress=notes)
    read_annotations(saved("pmid,code,assigned\n1,a,WAHR\n1,b,FALSCH\n"), progress=notes)
    assert "dropped 2 with no decision" in notes.text
    assert "dropped 1 that are not assigned" in notes.text


def test_numbered_columns_are_read_and_others_named_unless_they_only_describe(saved):
    table = "pmid,name,code 1,code 2,Code_3,note,major,{}\n1,NO,a,b,c,seen,N,{}\n"
    assert read_annotations(saved(table.format("", ""))).labels == {"1": ["a", "b", "c"]}
    with pytest.warns(GofastWarning, match="left out 1 column: 'process'"):
        read_annotations(saved(table.format("process", "d")))
    assert list(read_links(saved("gene,pmid,pmid 2\nA,1,2\n"))["A"].papers) == ["1", "2"]


@pytest.fixture
def workbook(tmp_path):
    def write(*sheets, names=(None, None)):
        with xlsxwriter.Workbook(tmp_path / "book.xlsx") as book:
            for text, name in zip(sheets, names, strict=True):
                sheet = book.add_worksheet(name)
                for number, line in enumerate(text.splitlines()):
                    sheet.write_row(number, 0, line.split(","))
        return tmp_path / "book.xlsx"

    return write


def test_every_sheet_is_read_with_its_own_marks(workbook):
    sheets = ["pmid,code,gene\n1,a,A", "gene,rejected,code,pmid,symbol\nB,,b,2,b\nC,yes,c,2,c"]
    annotations = read_annotations(workbook(*sheets))
    assert (annotations.labels, annotations.decisions) == ({"1": ["a"], "2": ["b"]}, {"2": {"c": False}})
    assert list(read_links(workbook("gene,pmid\nA,1", "pmid,gene\n2,B"))) == ["A", "B"]
    with pytest.raises(InputError, match=r"Sheet2.*'gold' has '0'"):
        read_annotations(workbook("pmid,code\n1,a", "pmid,code,gold\n2,b,0"))


def test_a_sheet_whose_name_may_reject_its_rows_is_refused(workbook):
    with pytest.raises(InputError, match="name may mean that its rows are rejected"):
        read_annotations(workbook("pmid,code\n1,a", "pmid,code\n1,b", names=["Labels", "False positives"]))


def test_a_sheet_of_labels_is_not_taken_for_undecided_rows(workbook):
    with pytest.warns(GofastWarning, match="left out 1 sheet.*'Sheet1'"):
        read_annotations(workbook("pmid,code\n1,a", "pmid,code,status\n2,b,accepted"))


def test_decisions_saved_by_excel_on_windows(saved):
    table = "document,code,name,decision\r\n1,Sjögren’s,Sjögren’s syndrome,rejected\r\n".encode("cp1252")
    with pytest.warns(GofastWarning, match="read as Windows-1252"):
        assert read_annotations(saved(table)).decisions == {"1": {"Sjögren’s": False}}


def test_suggestions_that_gofast_spread_over_several_sheets_are_read_back(tmp_path, monkeypatch):
    monkeypatch.setattr(excel, "SHEET_ROWS", 3)
    with open_table(tmp_path / "run.xlsx", ["document", "code", "name", "rank", "score", "assigned"]) as table:
        table.write_rows([("7", f"c{rank}", "", rank, 1 / rank, rank < 3) for rank in range(1, 6)])
    run = read_run(tmp_path / "run.xlsx")
    assert [run.codes[column] for column in run.columns] == ["c1", "c2", "c3", "c4", "c5"]
    assert run.assigned.tolist() == [True, True, False, False, False]


def test_a_column_added_to_a_gaf_is_refused(saved, gaf_row):
    rows = [gaf_row(pmid=pmid)[:-1] + "\t" for pmid in (1, 2)]
    assert len(read_annotations(saved("\n".join([*rows, ""]))).labels) == 2
    with pytest.raises(InputError, match="line 2: 'no' stands beyond the 17 columns of GAF"):
        read_annotations(saved("\n".join(rows) + "no\n"))


def test_a_decision_that_lacks_its_paper_or_code_is_counted(saved, notes):
    with pytest.warns(GofastWarning, match="line 4: left out 1 decision with no code"):
        read_annotations(saved("pmid,code,decision\n1,a,yes\nNA,b,no\n1,,no\n"), progress=notes)
    assert "kept 1 decisions; dropped 1 with no PMID" in notes.text


def test_verdicts_are_not_taken_for_genes(saved):
    with pytest.raises(InputError, match="cannot tell the genes"):
        read_links(saved("pmid,keep\n1,yes\n2,no\n"))


@pytest.mark.parametrize("rows", ["pmid,code\n1,GO:0005634", "1,GO:0005634"])
def test_the_name_of_an_only_sheet_may_reject_its_rows_too(workbook, rows):
    with pytest.raises(InputError, match="the sheet's name may mean that its rows are rejected"):
        read_annotations(workbook(rows, names=["Rejected terms"]))
    assert read_annotations(workbook(rows, names=["Gram-negative"])).labels == {"1": ["GO:0005634"]}


def test_a_first_sheet_of_rejections_with_no_header_gives_way_to_the_next(workbook):
    with pytest.warns(GofastWarning, match="left out 1 sheet.*'Rejected'"):
        annotations = read_annotations(workbook("1,GO:0005634", "2,GO:0005634", names=["Rejected", "Good"]))
    assert list(annotations.labels) == ["2"]
