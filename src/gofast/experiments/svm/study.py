"""The whole study: from labelled documents to its report."""

from collections.abc import Iterable, Mapping

import msgspec
import numpy as np

from gofast.core.progress import SILENT, Progress
from gofast.corpus import Document
from gofast.corpus.annotations import Gene
from gofast.experiments.report import Report
from gofast.experiments.svm.data import FLAT, Dataset
from gofast.experiments.svm.hierarchy import HierarchyStudy
from gofast.experiments.svm.settings import TABLES, Settings
from gofast.experiments.svm.splits import Trainer
from gofast.experiments.svm.tables import add_table
from gofast.svm import warn_of_limit
from gofast.vocabulary import Vocabulary

PAPER = 'Srinivasan and Qiu, "GO for gene documents" (2007), on human GO annotations of 2005'
_PAPER_HIERARCHIES = {"molecular_function": "MF", "cellular_component": "CC", "biological_process": "BP"}
_FEWEST_DOCUMENTS = 10


def run_study(
    documents: Iterable[Document],
    vocabulary: Vocabulary,
    settings: Settings | None = None,
    *,
    genes: Mapping[str, Gene] | None = None,
    threads: int | None = None,
    progress: Progress = SILENT,
) -> Report:
    """Repeat the study on documents whose codes are the vocabulary's, as `labelled` yields them.

    What the data cannot support is listed in the report's `skipped`. The figures do not depend on `threads`.
    """
    settings = settings or Settings()
    chosen = list(dict.fromkeys(map(vocabulary.find_hierarchy, settings.hierarchies)))
    everything = Dataset.read(documents, threads, progress)
    report = Report(
        "One SVM for each code",
        f"Srinivasan and Qiu's study, repeated on {len(everything.ids):,} labelled documents: linear SVMs with SVM "
        f"Light's defaults, tested on {settings.splits} stratified splits, with thresholds chosen in "
        f"{settings.folds} folds of each split's training part.",
        PAPER,
        msgspec.to_builtins(settings) | {"vocabulary_release": vocabulary.release},
    )
    trainer = Trainer(threads)
    studies: list[HierarchyStudy] = []
    for name in chosen or _hierarchies_used(everything, vocabulary):
        data = everything.within(name, vocabulary, settings.min_documents)
        if reason := _why_too_small(data, settings):
            report.skip(f"Hierarchy {name}", reason)
            continue
        counterparts = list(_PAPER_HIERARCHIES.values())
        paper = _PAPER_HIERARCHIES.get(name, counterparts[len(studies) % len(counterparts)])
        studies.append(HierarchyStudy(name, paper, data, vocabulary, settings, trainer, genes))
        progress.note(f"{name}: {len(data.codes):,} codes on {len(data.ids):,} documents")

    add_table(report, "data", studies)
    for number, subject in TABLES.items():
        if number in settings.tables:
            with progress.step(f"{subject.capitalize()}: SVMs so far") as trainer.advance:
                add_table(report, number, studies)
    if any(study.has_run for study in studies):
        add_table(report, "codes", studies)
    warn_of_limit(np.array(trainer.converged, bool), trainer.settings)
    progress.note(f"trained {len(trainer.converged):,} SVMs")
    report.settings = {**report.settings, "svms_trained": len(trainer.converged)}
    return report


def _hierarchies_used(data: Dataset, vocabulary: Vocabulary) -> list[str]:
    return sorted(
        {name for code in data.codes if code in vocabulary for name in vocabulary[code].hierarchies or [FLAT]}
    )


def _why_too_small(data: Dataset, settings: Settings) -> str | None:
    if len(data.codes) < 2:
        return (
            f"{len(data.codes)} of its codes {'has' if data.codes else 'have'} {settings.min_documents} documents, "
            "and it takes two to give each other negatives"
        )
    fewest = max(_FEWEST_DOCUMENTS, 2 * settings.splits)
    if len(data.ids) < fewest:
        return f"its codes have {len(data.ids)} documents in all, and the splits need {fewest}"
    return None
