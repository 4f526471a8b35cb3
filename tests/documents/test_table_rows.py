"""Not every row of a table of documents is a paper with a label."""

import io
import zipfile

import pytest

from gofast import InputError


@pytest.mark.parametrize(("header", "yes", "no"), [("status", "accepted", "rejected"), ("Negated", "", "NOT")])
def test_a_rejected_row_gives_its_document_a_rejection(read, header, yes, no):
    (document,) = read(f"id,title,abstract,authors,code,{header}\n1,t,a,Doe,A,{yes}\n1,t,a,Doe,B,{no}\n", "a.csv")
    assert (document.codes, document.rejected) == (("A",), ("B",))


def test_a_qualifier_that_negates_a_code_is_refused(read):
    with pytest.raises(InputError, match="line 3: the column 'qualifier' has 'not'"):
        read("id,title,abstract,code,qualifier\n1,t,a,A,enables\n1,t,a,B,NOT|enables\n", "a.csv")


@pytest.mark.parametrize("columns", ["codes,status", "code,publication status"])
def test_a_verdict_on_the_paper_leaves_its_codes(read, columns):
    assert read(f"id,title,abstract,{columns}\n1,t,a,A,rejected\n", "a.csv")[0].codes == ("A",)


def test_a_row_of_totals_is_no_document(read):
    assert [document.id for document in read("id,title,abstract\n1,t,a\nTotal,,\n", "a.csv")] == ["1"]


def test_a_stray_cell_far_below_an_opendocument_table_is_refused(read):
    cell = '<table:table-cell office:value-type="string"><text:p>title</text:p></table:table-cell>'
    rows = (
        f"<table:table-row>{cell}</table:table-row>"
        '<table:table-row table:number-rows-repeated="60000"><table:table-cell/></table:table-row>'
        f'<table:table-row><table:table-cell table:number-columns-repeated="45"/>{cell}</table:table-row>'
    )
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        archive.writestr("content.xml", f'<content><table:table table:name="S">{rows}</table:table></content>')
    with pytest.raises(InputError, match="row 60,002 but is nearly empty"):
        read(packed.getvalue(), "far.ods")
