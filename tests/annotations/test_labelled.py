import json

import pytest

from gofast import Document, InputError, Vocabulary
from gofast.corpus.annotations import read_annotations
from gofast.corpus.labelled import labelled
from gofast.vocabulary import Term

VOCABULARY = Vocabulary(
    [
        Term("A", "Liver", alternative_ids=("a0",)),
        Term("B", "Heart"),
        Term("C", "Lung"),
        Term("old", obsolete=True, replaced_by=("B",)),
        Term("gone", obsolete=True, consider=("C",)),
    ]
)


def documents(*labels):
    return [Document(str(number), "text", codes=tuple(codes.split())) for number, codes in enumerate(labels, 1)]


def codes_of(*arguments, **options):
    return {document.id: " ".join(document.codes) for document in labelled(*arguments, **options)}


def test_a_replaced_label_is_mapped_one_with_only_hints_dropped_and_both_reported(notes):
    given = [*documents("old gone", "gone", "", "A a0 X"), Document("5", codes=("A",))]
    assert codes_of(given, None, VOCABULARY, progress=notes) == {"1": "B", "4": "A"}
    assert notes.text.splitlines() == [
        "mapped 1 label of merged codes: a0 to A",
        "mapped 1 label of replaced codes: old to B",
        "dropped 2 labels of obsolete codes: gone (consider C)",
        "dropped 1 label outside the vocabulary: X",
        "kept 2 of 5 documents; dropped 1 with no label left, 1 unlabelled, 1 with no text",
    ]


def test_names_become_codes_in_major_too():
    given = [Document("1", "text", codes=("Liver", "Heart"), major=("Heart",))]
    assert list(labelled(given, None, VOCABULARY)) == [Document("1", "text", codes=("A", "B"), major=("B",))]
    assert codes_of(given, None, VOCABULARY, major_only=True) == {"1": "B"}


def test_excluded_codes_are_dropped():
    assert codes_of(documents("a0", "A B"), None, VOCABULARY, exclude=["liver"]) == {"2": "B"}
    with pytest.raises(InputError, match="cannot exclude 'Z'"):
        codes_of(documents("A"), None, VOCABULARY, exclude=["Z"])


def test_annotations_are_merged_and_take_the_place_of_the_documents_own_labels(saved, notes):
    annotations = read_annotations([saved("1\tB\n9\tA\n"), saved("pmid,code\n1,C\n1,B\n")])
    assert codes_of(documents("A", "A"), annotations, progress=notes) == {"1": "B C"}
    assert "1 annotated documents were not among those given, such as 9" in notes.text
    assert codes_of(documents("A", "A"), annotations, keep_unlabelled=True) == {"1": "B C", "2": ""}


def test_decisions_amend_the_documents_own_labels_or_other_files(saved):
    decisions = saved("document\tcode\tdecision\n1\tA\trejected\n1\tC\tAccepted\n1\tB\t\n3\told\taccepted\n")
    given = documents("a0 B", "A", "")
    assert codes_of(given, read_annotations(decisions), VOCABULARY) == {"1": "B C", "2": "A", "3": "B"}
    earlier = saved("1\tA\n2\tC\n")
    for files in ([earlier, decisions], [decisions, earlier]):
        assert codes_of(given, read_annotations(files), VOCABULARY) == {"1": "C", "2": "C", "3": "B"}


def test_a_document_with_only_rejections_is_kept_for_training_alone(saved, notes):
    annotations = read_annotations(saved("document,code,decision\n1,a0,rejected\n2,A,rejected\n3,C,accepted\n"))
    given = [*documents("", "A B"), Document("3", "text", codes=("A",), rejected=("Liver", "C"))]
    kept = labelled(given, annotations, VOCABULARY, keep_rejecting=True)
    assert [(each.codes, each.rejected) for each in kept] == [((), ("A",)), (("B",), ("A",)), (("C",), ("A",))]
    assert codes_of(given, annotations, VOCABULARY, progress=notes) == {"2": "B", "3": "C"}
    assert "dropped 1 with only rejections" in notes.text


def test_the_later_decision_wins(saved):
    no, yes = (saved(f"document,code,decision\n1,{row}\n") for row in ("a0,rejected", "A,accepted"))
    assert codes_of(documents("B"), read_annotations([no, yes]), VOCABULARY) == {"1": "B A"}
    assert codes_of(documents("B"), read_annotations([yes, no]), VOCABULARY) == {"1": "B"}


def test_a_review_with_no_decisions_changes_nothing(saved):
    assert codes_of(documents("B"), read_annotations(saved("document\tcode\tdecision\n"))) == {"1": "B"}


def test_decisions_do_not_amend_labels_of_another_vocabulary(saved):
    annotations = read_annotations(saved("document,code,decision\n1,C,accepted\n"))
    assert codes_of(documents("Humans Mice Liver", "Humans"), annotations, VOCABULARY) == {"1": "C"}


def test_the_guard_against_formulas_is_taken_off(saved):
    annotations = read_annotations(saved("document\tcode\tdecision\n'=1\t'@x\taccepted\n"))
    assert annotations.decisions == {"=1": {"@x": True}}


@pytest.mark.parametrize(
    ("given", "table", "problem"),
    [
        ([], None, "there are no documents"),
        (documents("", ""), None, r"no labelled documents \(2 unlabelled\)"),
        (documents("A X", "X"), None, "2 of 3 labels, such as X, are outside the vocabulary"),
        (documents("A"), "7\tA\n", "none of the 1 documents is among the 1 annotated ones, such as 7"),
        (documents("A"), "pmid,code,evidence\n1,A,IEA\n", "no annotation passed the filters"),
    ],
)
def test_refusals(saved, given, table, problem):
    with pytest.raises(InputError, match=problem):
        codes_of(given, table and read_annotations(saved(table)), VOCABULARY)


def test_the_go_set_from_the_command_line(run, shared):
    folder = shared("data/go")
    inputs = ["--annotations", folder / "annotations.gaf.gz", "--vocabulary", folder / "go-basic.obo.gz"]
    done = run("convert", folder / "citations.jsonl.gz", *inputs)
    codes = [json.loads(line).get("codes", []) for line in done.stdout.splitlines()]
    assert (len(codes), sum("GO:0005515" in labels for labels in codes)) == (421, 146)
    assert "4 with NOT" in done.stderr
