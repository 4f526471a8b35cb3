import csv
import io
import json
import re

import pytest
from documents.layouts import workbook
from hypothesis import given
from hypothesis import strategies as st

from gofast import InputError
from gofast.io.reading import (
    Source,
    as_pmid,
    find_table,
    json_values,
    list_files,
    open_source,
    table_rows,
    text_of,
    tidy,
    xml_records,
)
from gofast.io.reading import source as source_module

COLUMNS = {"id": ("pmid", "id"), "text": ("abstract text",)}


def source(content):
    return Source("file", io.BytesIO(content.encode() if isinstance(content, str) else content))


def cells(content):
    return [row for _, row in find_table(source(content), COLUMNS, required=["id"])]


@given(st.text("a\r\nβ😀\u2028", max_size=30), st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]))
def test_lines_do_not_depend_on_where_blocks_end(text, encoding):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(source_module, "_HEAD_BYTES", 4)
        patch.setattr(source_module, "_BLOCK_BYTES", 3)
        assert list(source(text.encode(encoding)).lines()) == [
            line.removesuffix("\n") for line in io.StringIO(text, None)
        ]


def test_an_endless_line_is_refused(monkeypatch):
    monkeypatch.setattr(source_module, "RECORD_LIMIT", 1000)
    with pytest.raises(InputError, match="line 2: a record is longer"):
        list(source("a\n" + "b" * 2000).lines())


@pytest.mark.parametrize("shape", ["[{}]", '{{"articles": [{}]}}'])
def test_a_whole_json_file_may_be_one_long_line(monkeypatch, shape):
    monkeypatch.setattr(source_module, "RECORD_LIMIT", 1000)
    text = shape.format(",".join(['{"title": "A"}'] * 10_000))
    assert list(json_values(source(text))) == [(None, json.loads(text))]
    monkeypatch.setattr(source_module, "WHOLE_LIMIT", 2000)
    with pytest.raises(InputError, match="read whole"):
        list(json_values(source(text)))


def test_json_lines_may_end_in_different_ways():
    assert [value for _, value in json_values(source('{"a": 1}\n{"a": 2}\r{"a": 3}\r\n'))] == [
        {"a": n} for n in (1, 2, 3)
    ]


def test_indented_json_values_may_follow_each_other():
    assert list(json_values(source('{\n "a": 1\n}\n{\n "a": 2\n}\n'))) == [(None, {"a": 1}), (None, {"a": 2})]


def test_content_decides_compression(tmp_path):
    (tmp_path / "unpacked.gz").write_text("text")
    with open_source(tmp_path / "unpacked.gz") as opened:
        assert opened.text() == "text\n"


def test_folders_are_read_in_order_without_their_clutter(tmp_path):
    (tmp_path / "b").mkdir()
    (tmp_path / "b/loop").symlink_to(tmp_path)
    for name in ["a10", "a2", "b/c", "a2.md5", ".DS_Store", "README.txt", "~$open.xlsx"]:
        (tmp_path / name).touch()
    for name in ["m.gofast", "b/0.gofast-block", "gofast-0a1b.prepared", "m.gofast.shard-1-of-2"]:
        (tmp_path / name).touch()
    assert list_files([tmp_path, tmp_path / "a2"]) == [str(tmp_path / name) for name in ("a2", "a10", "b/c")]
    with pytest.raises(FileNotFoundError):
        list_files([tmp_path, tmp_path / "absent"])


@pytest.mark.parametrize(
    "content",
    [
        'PMID,Abstract Text\n1,"a, b"\n2,',
        "sep=;\nabstract_text;Other;pmid\na, b;;1\n;x;2\n",
        'My export, by id\n\n ID , ABSTRACT TEXT ,\n\n1, "a, b",\n,,\n# a comment\n2,,\n\n',
        "id\tabstractText\tnote\n1\ta, b\nid\tabstractText\tnote\n2\t\t\n",
        "| id | abstract text |\n|:--|---|\n| 1 | a, b |\n| 2 | |\n",
        workbook(
            {
                "About": [["Notes"]],
                "Data": [["Title"], [], [None, "PMID", "Abstract text"], [None, 1.0, "a, b"], [], [None, 2]],
            }
        ),
    ],
    ids=range(6),
)
def test_tables_as_people_save_them(content):
    assert cells(content) == [["1", "a, b"], ["2", ""]]


CELL = st.text('ab ",;\n', max_size=8).map(lambda text: text.strip().replace('" ', '"a'))


@given(st.lists(st.tuples(CELL, CELL), max_size=5), st.sampled_from("\t,;"), st.booleans())
def test_what_the_csv_module_writes_reads_back(rows, separator, quote_all):
    writer = csv.writer(text := io.StringIO(), delimiter=separator, quoting=csv.QUOTE_ALL if quote_all else 0)
    writer.writerows([["id", "other", "abstract text"], *([f"x{n}", *row] for n, row in enumerate(rows))])
    assert cells(text.getvalue()) == [[f"x{n}", row[1]] for n, row in enumerate(rows)]


def test_a_stray_quote_in_a_tsv_swallows_no_rows():
    texts = ['"Open', "plain", '5"', '"Cold" chains', '"Last']
    assert [text for _, text in cells("id\tabstract text\n" + "".join(f"1\t{text}\n" for text in texts))] == texts


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("id,abstract text\n1,a\n2,b, c\n", "line 3: expected 2 fields, found 3"),
        ("id,abstract text\n1,a\nand more\n2,b\n", "line 3: expected 2 fields, found 1"),
        ('id,abstract text\n1,"a\n2,b\n', "line 2: a quoted cell is not closed"),
        (workbook({"A": [["id"], [1]], "B": [["id", "ID"], [2, 3]]}), "file, sheet 'B': two columns are named"),
        (workbook({"A": [["id"], *[[]] * 99_999, {"AT": " "}]}), "reaches to AT100001 but is nearly empty"),
        (workbook({"A": [["id"], *[[]] * 9999, {"XFD": 1}]}), "reaches to XFD10001"),
        (workbook({"A": [["id"], [1]]})[:-50], "not a whole workbook"),
    ],
    ids=range(7),
)
def test_broken_tables_are_refused(content, message):
    with pytest.raises(InputError, match=message):
        cells(content)


def test_a_table_goes_on_in_the_sheets_that_have_its_fields():
    sheets = {
        "A": [["id"], [1]],
        "Notes": [["By", "me"]],
        "B": [["Title"], ["x", "PMID"], ["y", 2]],
        "Rejected": [["id"], [3]],
    }
    opened = source(workbook(sheets))
    assert [row[0] for _, row in find_table(opened, COLUMNS)] == ["1", "2"]
    assert opened.passed_over.messages()[0].endswith("'Notes', 'Rejected'")


def test_further_sheets_with_no_header_are_named():
    opened = source(workbook({"A": [[1, "x"]], "B": [[2, "y"]]}))
    assert list(table_rows(opened)) == [(1, ["1", "x"])]
    assert opened.passed_over.messages()[0].endswith("'B'")


def test_a_table_with_no_header():
    assert list(table_rows(source("1; a, b\n\n2;c\n"))) == [(1, ["1", "a, b"]), (3, ["2", "c"])]


def test_pmids_as_people_type_them():
    spellings = [
        "1234",
        " 1234.0",
        "1234,0",
        "PMID: 1234",
        "pmid1234",
        "1,234",
        "1.234E+03",
        "１２３４",
        "pubmed.ncbi.nlm.nih.gov/1234/",
    ]
    assert {as_pmid(text) for text in spellings} == {"1234"}
    assert as_pmid("10.021.369") == "10021369"
    assert as_pmid("1.234") is as_pmid("1.23E+07") is None
    assert {as_pmid(text) for text in ["", "PMC1234", "12.5", "10.1000/182", "1234567890"]} == {None}


def test_an_external_entity_is_never_loaded(tmp_path):
    (secret := tmp_path / "secret").write_text("private")
    xml = f'<!DOCTYPE a [<!ENTITY e SYSTEM "{secret.as_uri()}">]><a><b>x &e;</b></a>'
    assert [text_of(element) for element in xml_records(source(xml), "b")] == ["x &e;"]


@pytest.mark.parametrize(
    ("xml", "message"), [("<a>" * 300, "depth"), ("<a>\n<b></a>", "line 2: .*malformed"), ("<a><b/>", "cut off")]
)
def test_bad_xml_is_refused(xml, message):
    with pytest.raises(InputError, match=message):
        list(xml_records(source(xml), "b"))


@given(st.text(" \t\r\naβ\u00a0\x0c"))
def test_tidying_makes_one_space_of_each_run(text):
    assert tidy(text) == re.sub(r"[ \t\r\n]+", " ", text).strip(" ")
