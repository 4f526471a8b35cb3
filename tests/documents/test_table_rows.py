"""Not every row of a table of documents is a paper with a label."""

import io
import json
import zipfile

import pytest

from gofast import GofastWarning, InputError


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


def json_lines(*records):
    return "".join(json.dumps({"id": n, "text": "t", **record}) + "\n" for n, record in enumerate(records))


def test_a_status_in_json_judges_the_one_code_beside_it(read):
    records = [{"code": "A"}, {"code": "A", "status": "accepted"}, {"code": "B; C", "status": "rejected"}] * 2
    records += [{"code": "B", "rejected": True, "rejected_codes": "D"}, {"codes": ["A"], "status": "rejected"}]
    expected = [(("A",), ()), (("A",), ()), ((), ("B", "C"))] * 2 + [((), ("D", "B")), (("A",), ())]
    assert [(each.codes, each.rejected) for each in read(json_lines(*records))] == expected


@pytest.mark.parametrize("key", ["ui", "id"])
@pytest.mark.parametrize("mark", [{"status": "Rejected"}, {"accepted": False}, {"negated": True}])
def test_a_code_object_may_reject_its_code(read, key, mark):
    plain, marked = {"codes": [{key: "A", "name": "a", "tree": 1}]}, {"codes": [{key: "A"}, {key: "B", **mark}]}
    documents = read(json_lines(plain, plain, marked, marked, plain))
    assert [(each.codes, each.rejected) for each in documents] == [(("A",), ("B",) * n) for n in (0, 0, 1, 1, 0)]


def test_a_code_in_json_that_awaits_a_decision_is_left_out(read):
    with pytest.warns(GofastWarning, match="left out 1 code"):
        (document,) = read(json_lines({"codes": ["A", {"ui": "B", "status": "pending"}]}))
    assert (document.codes, document.rejected) == (("A",), ())


@pytest.mark.parametrize(("mark", "said"), [({"status": "odd"}, "is 'odd'"), ({"qualifier": ["NOT"]}, "has 'not'")])
def test_an_unclear_mark_in_json_is_refused(read, mark, said):
    with pytest.raises(InputError, match=f"line 2: .*{said}"):
        read(json_lines({"codes": [{"ui": "A"}]}, {"codes": [{"ui": "A", **mark}]}))
