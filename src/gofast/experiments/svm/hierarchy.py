"""The study on one hierarchy. Each part is computed when a table first asks for it."""

import zlib
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from gofast.core.index import take
from gofast.core.pairs import pairs_of
from gofast.core.scores import Scores
from gofast.corpus.annotations import Gene
from gofast.evaluation import Counts, Judged
from gofast.evaluation.metrics import ratio
from gofast.experiments.svm.data import Dataset, sample_of_codes, take_columns
from gofast.experiments.svm.selection import Trial, run_selection
from gofast.experiments.svm.settings import Settings
from gofast.experiments.svm.splits import Numbers, Outcome, Split, Trainer, folds_of, run_split
from gofast.experiments.svm.temporal import Result, Stream, run_temporal
from gofast.features import weight
from gofast.vocabulary import Vocabulary

NO_LEVEL = -1


@dataclass
class HierarchyStudy:
    name: str
    paper: str  # The paper's hierarchy whose figures stand beside this one's.
    data: Dataset
    vocabulary: Vocabulary
    settings: Settings
    trainer: Trainer
    genes: Mapping[str, Gene] | None = None
    _outcomes: dict[str, list[Outcome]] = field(default_factory=dict)

    @cached_property
    def levels(self) -> Numbers:
        levels = (self.vocabulary.level(code, self.name) for code in self.data.codes)
        return np.array([NO_LEVEL if level is None else level for level in levels])

    @cached_property
    def splits(self) -> list[Split]:
        labels, settings = self.data.labels, self.settings
        tests = folds_of(labels, np.arange(labels.height), settings.splits, self._random("splits"))
        return [Split.of(test, labels, settings.folds, self._random(f"folds {n}")) for n, test in enumerate(tests)]

    def outcomes(self, weighting: str = "atc") -> list[Outcome]:
        """Each split's results. As in the paper, document frequencies come from the whole set: they use no label."""
        if weighting not in self._outcomes:
            X = weight(self.data.counts, weighting)
            self._outcomes[weighting] = [
                run_split(X, self.data.labels, split, self.levels, self.trainer) for split in self.splits
            ]
        return self._outcomes[weighting]

    @property
    def has_run(self) -> bool:
        """Whether `outcomes()` would cost nothing more."""
        return "atc" in self._outcomes

    def by_code(self, measure: str, rule: str = "hierarchy") -> NDArray[np.float64]:
        """Each code's recall, precision or f1: the mean over the splits that test one of its documents."""
        counts = [outcome.counts[rule] for outcome in self.outcomes()]
        return ratio(sum(getattr(own, measure) for own in counts), sum(own.known > 0 for own in counts))

    @cached_property
    def sample(self) -> Numbers:
        return sample_of_codes(len(self.data.codes), self._random("selection"))

    @cached_property
    def trials(self) -> list[dict[str, Trial]]:
        X, labels = weight(self.data.counts, "ltc"), take_columns(self.data.labels, self.sample)
        return [run_selection(X, self.data.counts, labels, split, self.trainer) for split in self.splits]

    @cached_property
    def stream(self) -> Stream:
        return Stream.of(self.data, self._random("time"))

    @cached_property
    def temporal(self) -> dict[tuple[int, str], Result]:
        return run_temporal(weight(self.data.counts, "atc"), self.stream, self.trainer)

    @cached_property
    def judged(self) -> list[Judged]:
        """For each split, the codes that the hierarchy's threshold assigns to its test rows."""
        judged = []
        for split, outcome in zip(self.splits, self.outcomes(), strict=True):
            known, (rows, columns) = take(self.data.labels, split.test.held), outcome.assigned
            everything = np.ones(len(rows), bool)
            scores = Scores.from_entries(self.data.codes, known.height, rows, columns, np.ones(len(rows)), everything)
            judged.append(Judged(scores, pairs_of(known)))
        return judged

    def gene_counts(self, genes: Mapping[str, Gene]) -> Counts:
        """Counts for each gene with a document here. It gets every code that its documents get when they are tested."""
        assigned_to: dict[str, set[str]] = {document: set() for document in self.data.ids}
        for split, outcome in zip(self.splits, self.outcomes(), strict=True):
            rows, columns = outcome.assigned
            for document, column in zip(self.data.ids[split.test.held[rows]], columns.tolist(), strict=True):
                assigned_to[document].add(self.data.codes[column])
        codes, counts = set(self.data.codes), []
        for gene in genes.values():
            if papers := gene.papers.keys() & assigned_to.keys():
                assigned = set().union(*(assigned_to[paper] for paper in papers))
                known = codes & {self.vocabulary.resolve(label) for paper in papers for label in gene.papers[paper]}
                counts.append((len(assigned), len(assigned & known), len(known), len(assigned & known)))
        return Counts(*np.array(counts, np.int64).reshape(-1, 4).T)

    def _random(self, purpose: str) -> np.random.Generator:
        """Each purpose has its own random numbers, so asking for other tables or hierarchies changes no figure."""
        return np.random.default_rng([self.settings.seed, zlib.crc32(f"{self.name}/{purpose}".encode())])
