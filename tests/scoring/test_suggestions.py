import json

import pytest
from hypothesis import given
from hypothesis import strategies as st
from scoring.scripted import VOCABULARY, Scripted

from gofast import Document, InputError, write_suggestions
from gofast.core.document import BATCH_DOCUMENTS
from gofast.output.reshaping import Reshaped
from gofast.vocabulary import Vocabulary

TEXTS = ["", "b:-0.25 a:0.9", "unknown", "", "x:0.5"]


def written(path, texts=TEXTS, **options):
    write_suggestions(Scripted(), texts, path, **options)
    return path.read_text().splitlines()


def test_every_document_gets_a_row(tmp_path):
    assert written(tmp_path / "s.csv", explain=True) == [
        "document,code,name,rank,score,assigned,why",
        "1,,,,,,",
        "2,a,name of a,1,0.9,true,saw a",
        "2,b,name of b,2,-0.25,false,saw b",
        "3,,,,,,",
        "4,,,,,,",
        "5,x,name of x,1,0.5,true,saw x",
    ]
    assert written(tmp_path / "s.csv", ["b:0.1"], assigned_only=True)[1:] == ["1,,,,,"]
    assert written(tmp_path / "s.csv", []) == ["document,code,name,rank,score,assigned"]


def test_json_lines_have_one_record_for_each_document(tmp_path):
    assert list(map(json.loads, written(tmp_path / "s.jsonl", TEXTS[:2], top=1))) == [
        {"document": "1", "suggestions": []},
        {
            "document": "2",
            "suggestions": [{"code": "a", "name": "name of a", "rank": 1, "score": 0.9, "assigned": True}],
        },
    ]


def test_a_trec_run_has_no_ties_and_no_spaces_in_ids(tmp_path):
    lines = written(tmp_path / "s.trec", [Document("my paper", "a:0.5 b:0.5")])
    assert lines == ["my%20paper Q0 b 1 0.5 gofast", "my%20paper Q0 a 2 0.49999997 gofast"]


@pytest.mark.parametrize("threads", [1, 3])
def test_a_long_stream_keeps_its_order_and_is_not_read_far_ahead(tmp_path, threads):
    read = []
    texts = (read.append(number) or f"a:{number}" for number in range(6 * BATCH_DOCUMENTS))
    done = 0
    for batch, scores in Scripted().stream(texts, threads=threads):
        assert scores.values.tolist() == list(range(done, done := done + len(batch)))
        assert len(read) - done <= 2 * BATCH_DOCUMENTS
    assert done == 6 * BATCH_DOCUMENTS


def reshaped(text, top=None, **options):
    (found,) = Reshaped(Scripted(), **options).suggest([text], top)
    return " ".join(f"{s.code}{'*' * s.assigned}:{s.score:.1f}" for s in found)


def test_ancestors_follow_the_codes_that_imply_them():
    assert reshaped("a11:0.9 b:0.2 a:0.1", ancestors=True) == "a11*:0.9 a1*:0.9 a*:0.9 root*:0.9 b:0.2"
    assert reshaped("a2:0.3 b:0.2", top=1, ancestors=True) == "a2:0.3 a:0.3 root:0.3"
    (found,) = Reshaped(Scripted(), ancestors=True).suggest(["x1:1"], explain=True)
    assert [s.details for s in found] == [{"via": "", "why": "saw x1"}, {"via": "x1", "why": "saw x1"}]


def test_a_slim_takes_the_nearest_of_its_codes():
    assert reshaped("a11:0.9 ab:0.2 x1:0.8", slim="TINY") == "a*:0.9 b:0.2"
    assert reshaped("a11:0.9", slim="tiny", ancestors=True) == "a*:0.9 root*:0.9"
    assert reshaped("a11:0.9 a2:0.1", slim=["a1", Vocabulary.from_codes(["old"])]) == "a1*:0.9 a2:0.1"
    assert reshaped("x1:1", slim="tiny") == ""
    with pytest.raises(InputError, match="subsets are: tiny"):
        reshaped("", slim="huge")


def test_an_assigned_code_gives_way_only_to_an_assigned_descendant():
    assert reshaped("a:0.9 a11:0.6 b:0.4 ab:0.3", most_specific=True) == "a11*:0.6 ab:0.3"
    assert reshaped("a:0.9 a11:0.4 b:0.3 ab:0.2", most_specific=True) == "a*:0.9 b:0.3"


@given(st.dictionaries(st.sampled_from(Scripted.codes), st.sampled_from([0.2, 0.8])))
def test_the_most_specific_codes_imply_all_that_were_assigned_and_none_of_each_other(scores):
    (found,) = Reshaped(Scripted(), most_specific=True).suggest([" ".join(f"{c}:{s}" for c, s in scores.items())])
    assert not any(one.code in VOCABULARY.ancestors(other.code) for one in found for other in found)
    implied = {code for s in found if s.assigned for code in (s.code, *VOCABULARY.ancestors(s.code))}
    assert implied >= {code for code, score in scores.items() if score > 0.5}
