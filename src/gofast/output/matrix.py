"""Documents' weighted words as a matrix file, for other trainers."""

from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from itertools import chain
from pathlib import Path

from gofast._core import svmlight as native
from gofast.core.document import Document, as_documents, require_text
from gofast.core.errors import InputError
from gofast.core.progress import SILENT, Progress
from gofast.core.sparse import Rows
from gofast.features import Vectorizer
from gofast.output.formats import Destination, open_output
from gofast.output.tables import open_table

_FIRST_FEATURE = {"xc": 0, "libsvm": 1}
_ROWS_AT_ONCE = 1024


def write_matrix(
    documents: Iterable[Document],
    path: Destination,
    format: str = "xc",
    *,
    fit_on: Iterable[Document] | None = None,
    weighting: str = "atc",
    threads: int | None = None,
    progress: Progress = SILENT,
) -> None:
    """Write a row for each document, in the extreme-classification repository's format ("xc") or LIBSVM's ("libsvm").

    The words, their idf and the labels' numbers come from the documents, or for a test file from the training
    documents `fit_on`. Three tables beside the file say what its numbers stand for: PATH.labels.tsv,
    PATH.features.tsv and PATH.rows.tsv.
    """
    if format not in _FIRST_FEATURE:
        raise InputError(f"the format must be one of {', '.join(_FIRST_FEATURE)}; got {format}")
    vectorizer, training, written = Vectorizer(weighting, threads), _Labels(), _Labels()
    with progress.step("Weighing words"):
        if fit_on is None:
            features = vectorizer.fit_rows(written.noting(documents))
        else:
            features = vectorizer.fit(training.noting(fit_on)).rows(written.noting(documents))
    codes = [*sorted(training.distinct()), *sorted(written.distinct() - training.distinct())]
    labels, first = written.rows(codes), _FIRST_FEATURE[format]

    with ExitStack() as files:  # None of them appears unless all could be written.
        file = files.enter_context(open_output(path))
        if format == "xc":
            file.write(f"{features.height} {features.width} {labels.width}\n".encode())
        for begin in range(0, features.height, _ROWS_AT_ONCE):
            file.write(
                native.print_matrix_rows(features, labels, begin, min(begin + _ROWS_AT_ONCE, features.height), first)
            )
        if _is_named(path):
            words = vectorizer.get_feature_names_out().tolist()
            for kind, names, start in (("labels", codes, 0), ("features", words, first), ("rows", written.ids, 1)):
                table = files.enter_context(open_table(f"{path}.{kind}.tsv", ("id", "name")))
                table.write_rows(enumerate(names, start))
    progress.note(f"wrote {features.height:,} rows, with {features.width:,} features and {labels.width:,} labels")
    if unlabelled := written.codes.count(()):
        progress.note(f"{unlabelled:,} rows have no labels: training on this file takes them as negatives")


def _is_named(path: Destination) -> bool:
    """Whether it is a file that others can lie beside, and not a stream."""
    return path is not None and path != "-" and (Path(path).is_file() or not Path(path).exists())


class _Labels:
    """The ids and codes of a stream of documents, without their text."""

    def __init__(self) -> None:
        self.ids: list[str] = []
        self.codes: list[tuple[str, ...]] = []

    def noting(self, documents: Iterable[Document]) -> Iterator[Document]:
        for document in as_documents(documents):
            require_text([document])
            self.ids.append(document.id)
            self.codes.append(document.codes)
            yield document

    def distinct(self) -> set[str]:
        return set(chain.from_iterable(self.codes))

    def rows(self, codes: list[str]) -> Rows:
        numbers = {code: number for number, code in enumerate(codes)}
        return Rows.of_lists([sorted({numbers[code] for code in own}) for own in self.codes], len(codes))
