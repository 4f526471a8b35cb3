"""The review page: a batch of documents with their suggestions and labels, to accept or reject."""

import hashlib
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from gofast.core.document import Document, as_documents, batches
from gofast.core.errors import InputError
from gofast.core.progress import SILENT, Progress
from gofast.core.scorer import Scorer
from gofast.corpus.labelled import excluded_codes
from gofast.output import pages
from gofast.output.formats import Destination, open_output

MAX_DOCUMENTS = 20_000  # About 140 MB, which a browser still opens.


def write_review(
    path: Destination,
    documents: Iterable[str | Document],
    scorer: Scorer,
    top: int | None = None,
    *,
    within: Sequence[str] = (),
    exclude: Sequence[str] = (),
    threads: int | None = None,
    progress: Progress = SILENT,
) -> int:
    """Write one self-contained page (None is standard output), and return the number of documents on it.

    A document's `codes` are its existing labels. `top` is as in `Scorer.suggest`. A code that is outside the parts
    `within`, or is in `exclude`, is shown neither as a suggestion nor as a missed label. Nor is one that is among a
    document's `rejected`.
    """
    batch = list(scorer.noting_trained_on(_distinct(as_documents(documents)), progress))
    if not batch:
        raise InputError("there are no documents to review")
    vocabulary = scorer.vocabulary
    wanted, excluded = vocabulary.select(within), excluded_codes(exclude, scorer.label_vocabulary)
    hierarchies = vocabulary.hierarchies
    shown: list[dict[str, object]] = []
    with progress.step("Suggesting", len(batch)) as advance:
        for part in batches(batch):
            suggested = scorer.suggest(part, top, explain=True, threads=threads)
            for document, suggestions in zip(part, suggested, strict=True):
                fields = {name: getattr(document, name) for name in ("id", "title", "abstract", "year", "journal")}
                rows = pages.rows(vocabulary, suggestions, document.codes)
                hidden = excluded.union(document.rejected)
                rows = [row for row in rows if row.code not in hidden and (not within or row.code in wanted)]
                # The browser keeps decisions under this key. They outlive the page being made again with more
                # documents or a newer model, but those on GO do not turn up on a page of MeSH.
                shown.append(fields | {"key": _digest([hierarchies, document.id, document.content]), "rows": rows})
            advance(len(shown))
    name = "review" if path in (None, "-") else Path(path).stem
    identity = _digest([document["key"] for document in shown])
    data = pages.embedded({"name": name, "batch": identity, "documents": shown})
    with open_output(path) as file:
        file.write(data.join(pages.frame("review")))
    return len(batch)


def _digest(value: object) -> str:
    return hashlib.sha256(pages.embedded(value)).hexdigest()[:16]


def _distinct(documents: Iterable[Document]) -> Iterator[Document]:
    """Each document once. A decision names its document by id, so two texts cannot share one."""
    texts: dict[str, str] = {}
    for document in documents:
        if document.id not in texts:
            if len(texts) == MAX_DOCUMENTS:
                raise InputError(f"a review page holds up to {MAX_DOCUMENTS:,} documents: make several pages")
            texts[document.id] = document.content
            yield document
        elif texts[document.id] != document.content:
            raise InputError(f"two different documents have the id {document.id!r}: give each its own id")
