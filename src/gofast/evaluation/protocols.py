"""The ways to evaluate: a scorer, folds, a split by date, or a file of suggestions.

Each takes documents and, unless they carry their own codes, `annotations`. Further keywords are those of `Measures`.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, compress
from typing import TYPE_CHECKING, Any

import numpy as np

from gofast.core.document import Document, batches
from gofast.core.errors import InputError
from gofast.core.index import spread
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
    trial = _Trial(vocabulary, Measures(**measures), progress)
    kept = trial.labelled(documents, annotations, major_only)
    trial.test(scorer, kept if since is None else trial.later(kept, since), threads)
    if vocabulary is None:
        _require_known(trial.labels, scorer.vocabulary)
    return trial.report()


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
    trial = _Trial(vocabulary, Measures(**measures), progress)
    splits = k_folds(list(trial.labelled(documents, annotations, major_only, for_training=True)), folds, seed)
    with progress.step("Training and testing folds", folds) as advance:
        for finished, (training, test) in enumerate(splits, 1):
            trial.test(train(training), test, threads)
            advance(finished)
    return trial.report()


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
    trial, day = _Trial(vocabulary, Measures(**measures), progress), first_day(date)
    sides: dict[bool | None, list[Document]] = {False: [], True: [], None: []}
    for document in trial.labelled(documents, annotations, major_only, for_training=True):
        sides[is_later(document, day)].append(document)
    training, test, undated = sides.values()
    summary = f"{len(training):,} documents are from before {date} and {len(test):,} from then on"
    if not training or not test:
        raise InputError(f"{summary}, and {len(undated):,} have no date to tell by: both sides need some")
    progress.note(summary)
    trial.left_out["undated"] += len(undated)
    copies = Fingerprints.of(training).recognise(test)  # Such as a paper whose preprint came before the date.
    trial.left_out["trained_on"] += int(copies.sum())
    trial.test(train(training), compress(test, ~copies), threads)
    return trial.report()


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
    from gofast.evaluation.runs import read_run
    from gofast.vocabulary.identifiers import short_id

    trial, run = _Trial(vocabulary, Measures(**measures), progress), read_run(path)
    kept = trial.labelled(documents, annotations, major_only)
    for document in kept if since is None else trial.later(kept, since):
        trial.note_labels(document)
    rows = np.array([run.documents.get(name, -1) for name in trial.ids], np.int64)
    if missing := list(compress(trial.ids, rows < 0)):
        if len(missing) == len(rows):
            problem = f"its documents, such as {next(iter(run.documents))}, are not the labelled ones, such as "
            raise InputError.at(path, None, problem + missing[0])
        progress.note(f"{len(missing):,} documents, such as {missing[0]}, are not in {path}: they count as zero")
    # Row -1 is one past the run's last document, and so empty.
    starts, entries = spread(np.searchsorted(run.rows, np.arange(len(run.documents) + 2)), rows)
    if threshold is not None and np.isnan(run.scores[entries]).any():
        raise InputError.at(path, None, "a threshold needs a score for every suggestion")

    known, uses = set(chain.from_iterable(trial.labels)), np.bincount(run.columns[entries])
    codes: dict[str, int] = {}
    numbers, outside = np.zeros(len(uses), np.int32), 0
    for column in np.flatnonzero(uses).tolist():
        label = run.codes[column]
        code = label if label in known else (vocabulary and vocabulary.resolve(label)) or short_id(label)
        numbers[column] = codes.setdefault(code, len(codes))
        outside += uses[column] if vocabulary and code not in vocabulary else 0
    example = run.codes[run.columns[entries[0]]] if len(entries) else None
    if 2 * outside > len(entries):
        raise InputError.at(path, None, f"most of its codes, such as {example}, are outside the vocabulary")
    if example and known.isdisjoint(codes):
        progress.note(f"none of the codes in {path}, such as {example}, is a label, such as {min(known)}")

    assigned = run.assigned[entries] if threshold is None else run.scores[entries] >= threshold
    owners = np.repeat(np.arange(len(rows)), np.diff(starts))
    order = 1.0 * (starts[owners] - np.arange(len(entries)))  # All that matters of the scores from here on.
    trial.note_scores(
        Scores.from_entries(list(codes), len(rows), owners, numbers[run.columns[entries]], order, assigned)
    )
    return trial.report()


class _Trial:
    """Gathers the test documents' labels and scores, but not their text, from one scorer or several."""

    def __init__(self, vocabulary: Vocabulary | None, wanted: Measures, progress: Progress) -> None:
        wanted.check(vocabulary)
        self._vocabulary, self._wanted, self._progress = vocabulary, wanted, progress
        self._excluded = wanted.excluded(vocabulary)
        self._columns: dict[str, int] = {}
        self._parts: list[Scores] = []
        self.ids: list[str] = []
        self.labels: list[tuple[str, ...]] = []
        self.left_out: Counter[str] = Counter()

    def labelled(
        self,
        documents: Iterable[Document],
        annotations: Annotations | None,
        major_only: bool,
        for_training: bool = False,
    ) -> Iterator[Document]:
        options: dict[str, Any] = {"major_only": major_only, "exclude": self._excluded, "progress": self._progress}
        return labelled(documents, annotations, self._vocabulary, keep_rejecting=for_training, **options)

    def later(self, documents: Iterable[Document], date: str) -> Iterator[Document]:
        day = first_day(date)
        for document in documents:
            if later := is_later(document, day):
                yield document
            else:
                self.left_out["undated" if later is None else "earlier"] += 1

    def test(self, scorer: Scorer, documents: Iterable[Document], threads: int | None) -> None:
        depth = max(self._wanted.cutoffs) + len(self._excluded.intersection(scorer.codes))  # Enough once they are gone.
        parts = []
        with self._progress.step("Scoring") as advance:
            for batch in batches(documents):
                testable = [document for document in batch if not has_only_rejections(document)]
                unseen = list(compress(testable, ~scorer.trained_on(testable)))
                self.left_out["only_rejections"] += len(batch) - len(testable)
                self.left_out["trained_on"] += len(testable) - len(unseen)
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
