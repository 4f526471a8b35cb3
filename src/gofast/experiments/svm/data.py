"""The documents of the study, and each hierarchy's share of them."""

from array import array
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray

from gofast.core.errors import InputError
from gofast.core.index import take, transpose
from gofast.core.progress import Progress
from gofast.core.sparse import Rows
from gofast.corpus import Document
from gofast.features import Vectorizer, document_frequency
from gofast.vocabulary import Vocabulary, go

FIELDS = ("title", "abstract", "chemicals", "headings")  # The parts of a citation that can become its words.
FLAT = "flat"  # Stands for the hierarchy of codes that are in none.


def default_fields(vocabulary: Vocabulary) -> tuple[str, ...]:
    """The paper's four for GO. With other labels, what PubMed's indexers added could give the answers away."""
    return FIELDS if go.ASPECTS.keys() & set(vocabulary.hierarchies) else FIELDS[:2]


def with_fields(
    documents: Iterable[Document], fields: Collection[str], vocabulary: Vocabulary, mesh: Vocabulary | None = None
) -> Iterator[Document]:
    """The documents, not yet labelled, with only these fields as their text.

    A heading gives the words of its name in `mesh`, or else its id. One that is a code of `vocabulary` gives nothing.
    """
    if unknown := [field for field in fields if field not in FIELDS]:
        raise InputError(f"a document has no field {unknown[0]!r}; choose among {', '.join(FIELDS)}")

    @cache
    def words_of(heading: str) -> str:
        return "" if vocabulary.resolve(heading) else (mesh and mesh.name(heading)) or heading

    def text_of(document: Document) -> str:
        parts = {
            "title": [document.title],
            "abstract": [document.abstract],
            "chemicals": document.chemicals,
            "headings": map(words_of, document.codes),
        }
        return "\n".join(text for field in FIELDS if field in fields for text in parts[field] if text)

    return (replace(document, title="", abstract=text_of(document)) for document in documents)


@dataclass(frozen=True)
class Dataset:
    ids: NDArray[np.object_]
    dates: NDArray[np.str_]  # ISO dates, as much as is known of each; they sort in order of time.
    counts: Rows
    codes: Sequence[str]
    labels: Rows  # Documents by codes.

    @classmethod
    def read(cls, documents: Iterable[Document], threads: int | None, progress: Progress) -> "Dataset":
        """Count a stream of labelled documents, keeping no text."""
        ids, dates, starts, columns = [], [], array("q", [0]), array("i")
        column_of: dict[str, int] = {}

        def noted() -> Iterator[Document]:
            with progress.step("Reading documents") as advance:
                for document in documents:
                    ids.append(document.id)
                    dates.append(document.date or str(document.year or ""))
                    columns.extend(column_of.setdefault(code, len(column_of)) for code in dict.fromkeys(document.codes))
                    starts.append(len(columns))
                    advance(len(ids))
                    yield document

        counts = Vectorizer(threads=threads).fit_counts(noted())
        labels = Rows(np.array(starts), np.array(columns), np.ones(len(columns), np.float32), len(column_of))
        return cls(np.array(ids, object), np.array(dates), counts, list(column_of), labels)

    @cached_property
    def sizes(self) -> NDArray[np.int64]:
        """Each code's number of documents."""
        return document_frequency(self.labels)

    def within(self, hierarchy: str, vocabulary: Vocabulary, min_documents: int) -> "Dataset":
        """The hierarchy's codes that have enough documents, sorted, and the documents that have one of them."""
        kept = sorted(
            (code, column)
            for column, code in enumerate(self.codes)
            if self.sizes[column] >= min_documents
            and code in vocabulary
            and hierarchy in (vocabulary[code].hierarchies or [FLAT])
        )
        labels = take_columns(self.labels, [column for _, column in kept])
        rows = np.flatnonzero(np.diff(labels.starts))
        codes = [code for code, _ in kept]
        return Dataset(self.ids[rows], self.dates[rows], take(self.counts, rows), codes, take(labels, rows))


def take_columns(matrix: Rows, columns: Sequence[int] | NDArray[np.integer]) -> Rows:
    return transpose(take(transpose(matrix), columns))


def sample_of_codes(n_codes: int, random: np.random.Generator) -> NDArray[np.int64]:
    """The paper's sample: a tenth of the codes, and at least ten where there are so many."""
    return np.sort(random.permutation(n_codes)[: max(round(n_codes / 10), 10)])
