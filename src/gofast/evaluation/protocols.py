"""The ways to evaluate: a scorer, folds, a split by date, or a file of suggestions.

Each takes documents and, unless they carry their own codes, `annotations`. Further keywords are those of `Measures`.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain, compress
from typing import TYPE_CHECKING, Any

import numpy as np

from gofast.core.document import Document, batches
from gofast.core.errors import InputError
from gofast.core.progress import SILENT, Progress
from gofast.core.scorer import Scorer
from gofast.core.scores import Scores
from gofast.corpus.fingerprints import Fingerprints
from gofast.corpus.labelled import has_only_rejections, labelled
from gofast.evaluation.metrics import Judged
from gofast.evaluation.report import Measures, Report
from gofast.evaluation.splits import first_day, is_later, k_folds
from gofast.vocabulary import Vocabulary

if TYPE_CHECKING:
    from gofast.corpus.annotations import Annotations
    from gofast.io.reading.files import PathName

Trainer = Callable[[list[Document]], Scorer]

_REASONS = {
    "trained_on": "that the model was trained on",
    "only_rejections": "that have only rejections",
    "earlier": "from before the date",
    "undated": "with no date, or too vague a one",
}


def evaluate(
    scorer: Scorer,
    documents: Iterable[Document],
    *,
    annotations: Annotations | None = None,
    major_only: bool = False,
    since: str | None = None,
    threads: int | None = None,
    progress: Progress = SILENT,
    **measures: Any,
) -> Report:
    """Score a model or the ranker on labelled documents: with `since`, those from that date on.

    Documents that the model was trained on are left out and counted. Raises InputError if that leaves none, or if most
    labels are outside the scorer's vocabulary.
    """
    vocabulary = scorer.label_vocabulary
    evaluation = _Evaluation(vocabulary, Measures(**measures), progress)
    evaluation.test(scorer, evaluation.testable(documents, annotations, major_only, since), threads)
    if vocabulary is None:
        _require_known(evaluation.labels, scorer.vocabulary)
    return evaluation.report()


def cross_validate(
    train: Trainer,
    documents: Iterable[Document],
    folds: int = 5,
    *,
    vocabulary: Vocabulary | None = None,
    annotations: Annotations | None = None,
    major_only: bool = False,
    seed: int = 0,
    threads: int | None = None,
    progress: Progress = SILENT,
    **measures: Any,
) -> Report:
    """Test each document on what `train` makes of the other folds, and measure all the results together."""
    evaluation = _Evaluation(vocabulary, Measures(**measures), progress)
    splits = k_folds(evaluation.trainable(documents, annotations, major_only), folds, seed)
    with progress.step("Training and testing folds", folds) as advance:
        for finished, (training, test) in enumerate(splits, 1):
            evaluation.test(train(training), test, threads)
            advance(finished)
    return evaluation.report()


def evaluate_by_date(
    train: Trainer,
    documents: Iterable[Document],
    date: str,
    *,
    vocabulary: Vocabulary | None = None,
    annotations: Annotations | None = None,
    major_only: bool = False,
    threads: int | None = None,
    progress: Progress = SILENT,
    **measures: Any,
) -> Report:
    """Train on the documents from before `date` (YYYY, YYYY-MM or YYYY-MM-DD), and test on the rest."""
    evaluation, day = _Evaluation(vocabulary, Measures(**measures), progress), first_day(date)
    sides: dict[bool | None, list[Document]] = {False: [], True: [], None: []}
    for document in evaluation.trainable(documents, annotations, major_only):
        sides[is_later(document, day)].append(document)
    training, test, undated = sides.values()
    summary = f"{len(training):,} documents are from before {date} and {len(test):,} from then on"
    if not training or not test:
        raise InputError(f"{summary}, and {len(undated):,} have no date to tell by: both sides need some")
    progress.note(summary)
    evaluation.left_out["undated"] += len(undated)
    copies = Fingerprints.of(training).recognise(test)  # Such as a paper whose preprint came before the date.
    evaluation.left_out["trained_on"] += int(copies.sum())
    evaluation.test(train(training), compress(test, ~copies), threads)
    return evaluation.report()


def evaluate_file(
    path: PathName,
    documents: Iterable[Document],
    *,
    vocabulary: Vocabulary | None = None,
    annotations: Annotations | None = None,
    major_only: bool = False,
    since: str | None = None,
    threshold: float | None = None,
    progress: Progress = SILENT,
    **measures: Any,
) -> Report:
    """Score saved suggestions. A labelled document that the file lacks counts as zero, as with `trec_eval -c`.

    A suggestion is assigned if it reaches `threshold`; with none, unless the file marks it as not assigned.
    """
    from gofast.evaluation.runs import read_run, scores_of_run

    evaluation, run = _Evaluation(vocabulary, Measures(**measures), progress), read_run(path)
    for document in evaluation.testable(documents, annotations, major_only, since):
        evaluation.note_labels(document)
    known = set(chain.from_iterable(evaluation.labels))
    evaluation.note_scores(scores_of_run(run, path, evaluation.ids, known, vocabulary, threshold, progress))
    return evaluation.report()


class _Evaluation:
    """Gathers the test documents' labels and scores, but not their text, from one scorer or several."""

    def __init__(self, vocabulary: Vocabulary | None, wanted: Measures, progress: Progress) -> None:
        wanted.check(vocabulary)
        self._vocabulary, self._wanted, self._progress = vocabulary, wanted, progress
        self._excluded = wanted.excluded(vocabulary)
        self._labelled = partial(labelled, vocabulary=vocabulary, exclude=self._excluded, progress=progress)
        self._columns: dict[str, int] = {}
        self._parts: list[Scores] = []
        self.ids: list[str] = []
        self.labels: list[tuple[str, ...]] = []
        self.left_out: Counter[str] = Counter()

    def testable(
        self, documents: Iterable[Document], annotations: Annotations | None, major_only: bool, since: str | None
    ) -> Iterator[Document]:
        """The labelled documents, or with `since` those from that date on."""
        day = None if since is None else first_day(since)
        for document in self._labelled(documents, annotations, major_only=major_only):
            if later := day is None or is_later(document, day):
                yield document
            else:
                self.left_out["undated" if later is None else "earlier"] += 1

    def trainable(
        self, documents: Iterable[Document], annotations: Annotations | None, major_only: bool
    ) -> list[Document]:
        """The labelled documents, and those that have only rejections."""
        return list(self._labelled(documents, annotations, major_only=major_only, keep_rejecting=True))

    def test(self, scorer: Scorer, documents: Iterable[Document], threads: int | None) -> None:
        # The lists must still reach the last cut-off once the excluded codes are taken out.
        depth = max(self._wanted.cutoffs) + len(self._excluded.intersection(scorer.codes))
        parts = []
        with self._progress.step("Scoring") as advance:
            for batch in batches(documents):
                with_codes = [document for document in batch if not has_only_rejections(document)]
                unseen = list(compress(with_codes, ~scorer.trained_on(with_codes)))
                self.left_out["only_rejections"] += len(batch) - len(with_codes)
                self.left_out["trained_on"] += len(with_codes) - len(unseen)
                if unseen:
                    parts.append(replace(scorer.score(unseen, depth, threads=threads), details={}))
                for document in unseen:
                    self.note_labels(document)
                advance(len(self.ids))
        if parts:
            self.note_scores(Scores.stack(parts))

    def note_labels(self, document: Document) -> None:
        self.ids.append(document.id)
        self.labels.append(document.codes)

    def note_scores(self, scores: Scores) -> None:
        """Each scorer numbers its own codes, so they are given common numbers here."""
        numbers = np.array([self._columns.setdefault(code, len(self._columns)) for code in scores.codes], np.int32)
        wanted = np.array([code not in self._excluded for code in scores.codes], bool)
        self._parts.append(replace(scores, columns=numbers[scores.columns]).keep(wanted[scores.columns]))

    def report(self) -> Report:
        left_out = dict(+self.left_out)
        reasons = " and ".join(f"{count:,} documents {_REASONS[reason]}" for reason, count in left_out.items())
        if not self.ids:
            advice = ": test on other documents, or use --folds in place of --model" * ("trained_on" in left_out)
            raise InputError(f"nothing is left to evaluate after leaving out {reasons}{advice}")
        if left_out:
            self._progress.note(f"left out {reasons}")
        judged = Judged.of(replace(Scores.stack(self._parts), codes=list(self._columns)), self.labels)
        return Report.of(self.ids, judged, self._vocabulary, self._wanted, left_out)


def _require_known(labels: Sequence[Sequence[str]], codes: Vocabulary) -> None:
    unknown = [code for own in labels for code in own if code not in codes]
    if 2 * len(unknown) > (total := sum(map(len, labels))):
        raise InputError(
            f"{len(unknown):,} of {total:,} labels, such as {unknown[0]}, are outside the model's codes: give labels "
            "of the kind that it was trained on, or the vocabulary that holds them all"
        )
