import io

import numpy as np
import pytest
import pytrec_eval
from hypothesis import given
from hypothesis import strategies as st
from scoring.scripted import VOCABULARY, Scripted
from sklearn.metrics import precision_recall_fscore_support

from gofast import Document
from gofast.evaluation import Judged
from gofast.evaluation.metrics import bootstrap
from gofast.output.trec import write_run

CODES = st.sampled_from(Scripted.codes)
# Few different scores, so that ties are many. `unseen` is a label that the scorer lacks.
CASES = st.lists(
    st.tuples(
        st.dictionaries(CODES, st.sampled_from([-1, -0.0, 0, 0.25, 0.5, 3])),
        st.sets(CODES | st.just("unseen"), min_size=1),
    ),
    min_size=1,
    max_size=6,
)


def judge(cases):
    documents = [Document("", " ".join(f"{code}:{score}" for code, score in scores.items())) for scores, _ in cases]
    return Judged.of(Scripted().score(documents), [labels for _, labels in cases])


def assigned(scores):
    return {code for code, score in scores.items() if score >= 0.5}


@given(CASES)
def test_ranking_measures_agree_with_trec_eval_on_the_written_run(cases):
    judged, file = judge(cases), io.BytesIO()
    write_run(file, [([str(row) for row in range(len(cases))], judged.scores)])
    qrels = {str(row): dict.fromkeys(labels, 1) for row, (_, labels) in enumerate(cases)}
    wanted = {"P.1,3,10", "recall.1,3,10", "map_cut.1,3,10", "ndcg_cut.1,3,10", "recip_rank", "iprec_at_recall"}
    run = pytrec_eval.parse_run(file.getvalue().decode().splitlines())
    theirs = pytrec_eval.RelevanceEvaluator(qrels, wanted).evaluate(run)
    stems = {"P": "P", "R": "recall", "MAP": "map_cut", "nDCG": "ndcg_cut"}
    names = {f"{ours}@{k}": f"{stem}_{k}" for ours, stem in stems.items() for k in (1, 3, 10)}
    names |= {"MRR@10": "recip_rank", "IP0@10": "iprec_at_recall_0.00"}
    for name, values in judged.ranking([1, 3, 10]).items():
        assert values == pytest.approx([theirs[row][names[name]] if row in theirs else 0 for row in qrels]), name


@given(CASES)
def test_set_measures_agree_with_scikit_learn(cases):
    judged = judge(cases)
    known = np.array([[code in labels for code in judged.scores.codes] for _, labels in cases])
    given = np.array([[code in assigned(scores) for code in judged.scores.codes] for scores, _ in cases])
    micro = precision_recall_fscore_support(known, given, average="micro", zero_division=0)
    macro = precision_recall_fscore_support(
        known, given, average="macro", zero_division=0, labels=np.flatnonzero(known.any(axis=0))
    )
    assert list(judged.counts().micro().values()) == pytest.approx(micro[:3])
    assert judged.counts("document").micro() == judged.counts().micro()
    assert list(judged.counts().macro().values()) == pytest.approx(macro[:3])


@given(CASES, st.integers(1, 3))
def test_relaxed_counts_follow_the_paper(cases, levels):
    accepted = [[{code, *VOCABULARY.ancestors(code, levels)} for code in labels] for _, labels in cases]
    counts = judge(cases).relaxed(VOCABULARY, levels, "document")
    for row, (scores, _) in enumerate(cases):
        assert counts.right[row] == len(assigned(scores) & set().union(*accepted[row]))
        assert counts.found[row] == sum(bool(assigned(scores) & own) for own in accepted[row])


def test_relaxed_scoring_never_accepts_a_descendant():
    assert judge([({"a11": 1}, {"a1"})]).relaxed(VOCABULARY, 5).micro()["f1"] == 0
    assert [judge([({"a": 1}, {"a11"})]).relaxed(VOCABULARY, n).micro()["f1"] for n in (1, 2)] == [0, 1]


def test_hierarchical_measures_credit_shared_ancestors_but_not_the_root():
    # Assigned a2, a. Known a11, a1, a.
    figures = judge([({"a2": 1}, {"a11"})]).hierarchical(VOCABULARY).micro()
    assert figures == pytest.approx({"precision": 1 / 2, "recall": 1 / 3, "f1": 0.4})


def test_leaving_codes_out_moves_the_others_up():
    judged = judge([({"a": 1, "b": 0.25}, {"a", "b", "x"})])
    ranking = judged.only(np.array(judged.scores.codes) != "a").ranking([1])
    assert (ranking["P@1"], ranking["R@1"]) == (1, 0.5)


def test_a_bootstrap_interval_is_close_to_the_normal_one():
    values = np.arange(400) % 2.0  # Mean 0.5, standard error 0.025. The resampling itself is good to about 0.005.
    assert bootstrap({"mean": values}, {})["mean"] == pytest.approx((0.451, 0.549), abs=0.006)
