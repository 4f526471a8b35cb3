"""Joining documents to their labels, and labels to a vocabulary."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import filterfalse
from os import PathLike
from typing import TYPE_CHECKING

from msgspec.structs import replace

from gofast.core.document import Document, as_documents
from gofast.core.errors import InputError
from gofast.core.progress import SILENT, Progress
from gofast.vocabulary import Vocabulary
from gofast.vocabulary.identifiers import short_id
from gofast.vocabulary.vocabulary import require_loaded

if TYPE_CHECKING:
    from gofast.corpus.annotations import Annotations

_EARLY_CHECK = 50_000  # After this many labelled documents, a wrong vocabulary is refused without reading the rest.
_RECENT_PMID_DIGITS = 8
# How the closing note reports each outcome of looking up a label.
_OUTCOMES = {
    "named": "found {labels} by name",
    "merged": "mapped {labels} of merged codes",
    "replaced": "mapped {labels} of replaced codes",
    "split": "dropped {labels} of obsolete codes with several replacements",
    "obsolete": "dropped {labels} of obsolete codes",
    "unknown": "dropped {labels} outside the vocabulary",
    "excluded": "dropped {labels} of excluded codes",
}


def labelled(
    documents: Iterable[Document],
    annotations: Annotations | None = None,
    vocabulary: Vocabulary | None = None,
    *,
    major_only: bool = False,
    exclude: Iterable[str] = (),
    keep_unlabelled: bool = False,
    keep_rejecting: bool = False,
    progress: Progress = SILENT,
) -> Iterator[Document]:
    """Yield the documents that have text and labels, with their codes resolved, and then note what was dropped.

    Labels come from `annotations`, or else from the documents; decisions amend either. Raises InputError if most
    labels are outside the vocabulary or no document is left. With `keep_unlabelled`, every document is yielded and
    nothing is refused. With `keep_rejecting`, so is one that has text and `has_only_rejections`.
    """
    if isinstance(annotations, str | PathLike):
        raise InputError("expected annotations, got a file's name: read it with read_annotations")
    require_loaded(vocabulary)
    external = annotations.labels if annotations and not annotations.amends_documents else None
    decisions = annotations.decisions if annotations else {}
    if major_only and external is not None:
        raise InputError("only PubMed's own headings are marked as major, so that filter does not go with annotations")
    resolver = _Resolver(vocabulary, exclude)
    dropped: Counter[str] = Counter()
    unmatched = {*(external or ()), *decisions}
    labelled_as, decided_as = _Aliases(external or ()), _Aliases(decisions)
    n_read = n_kept = n_rejecting = 0
    for n_read, document in enumerate(as_documents(documents), 1):
        if external is not None:
            unmatched.discard(name := labelled_as.of(document, n_read))
            labels: Sequence[str] = external.get(name, ())
        else:
            labels = document.major if major_only else document.codes
            if decisions and resolver.are_foreign(labels):  # Such as MeSH headings, under decisions about GO.
                labels = ()
        codes = resolver.resolve(labels)
        rejected: tuple[str, ...] = ()
        unmatched.discard(name := decided_as.of(document, n_read) if decisions else document.id)
        if document.rejected or name in decisions:
            codes, rejected = resolver.amend(codes, document.rejected, decisions.get(name, {}))
        # A matrix lists all the labels of a row, so a row with none is kept, as a negative for every code.
        is_matrix_row = document.features and external is None
        if is_matrix_row:
            why_dropped, rejected = None, rejected if codes else ()
        elif codes or (rejected and keep_rejecting):
            why_dropped = None if document.content else "with no text"
        elif rejected:
            why_dropped = "with only rejections"
        else:
            why_dropped = "with no label left" if labels else "with no major heading" if major_only else "unlabelled"
        if why_dropped:
            dropped[why_dropped] += 1
        elif codes or is_matrix_row:
            n_kept += 1
        else:
            n_rejecting += 1
        if keep_unlabelled or not why_dropped:
            unchanged = codes == document.codes and rejected == document.rejected
            yield document if unchanged else _relabelled(document, codes, rejected, resolver)
        if n_read % _EARLY_CHECK == 0 and not keep_unlabelled:
            resolver.require_known()

    if not n_kept and n_rejecting:
        dropped["with only rejections"] = n_rejecting
    reasons = ", ".join(f"{count:,} {reason}" for reason, count in dropped.items())
    if not keep_unlabelled:
        resolver.require_known()
        if not n_kept:
            raise InputError(_why_none(n_read, reasons, annotations, unmatched))
    for line in resolver.report():
        progress.note(line)
    if unmatched:
        progress.note(f"{len(unmatched):,} annotated documents were not among those given, such as {min(unmatched)}")
    if not keep_unlabelled:
        progress.note(
            f"kept {n_kept + n_rejecting:,} of {n_read:,} documents"
            + (f", {n_rejecting:,} of them only as negatives for their rejected codes" if n_rejecting else "")
            + (f"; dropped {reasons}" if reasons else "")
        )


def has_only_rejections(document: Document) -> bool:
    """Such a document is a negative for its rejected codes, and says nothing of any other."""
    return bool(document.rejected) and not document.codes


def excluded_codes(labels: Iterable[str], vocabulary: Vocabulary | None) -> set[str]:
    """The codes that a user means by the labels to exclude. Raises InputError for one that is not in the vocabulary."""
    codes = set()
    for label in [labels] if isinstance(labels, str) else labels:
        code = short_id(label) if vocabulary is None else vocabulary.resolve(label)
        if code is None:
            raise InputError(f"cannot exclude {label!r}: it is not a live code of the vocabulary")
        codes.add(code)
    return codes


def _relabelled(document: Document, codes: tuple[str, ...], rejected: tuple[str, ...], resolver: _Resolver) -> Document:
    major = dict.fromkeys(code for label in document.major if (code := resolver[label]) in codes)
    return replace(document, codes=codes, rejected=rejected, major=tuple(filter(None, major)))


def _why_none(n_read: int, reasons: str, annotations: Annotations | None, unmatched: set[str]) -> str:
    if not n_read:
        return "there are no documents"
    if annotations and not annotations.documents:
        return "no annotation passed the filters for species and evidence, so there are no labelled documents"
    if annotations and len(unmatched) == len(annotations.documents):
        return (
            f"none of the {n_read:,} documents is among the {len(unmatched):,} annotated ones, such as {min(unmatched)}"
        )
    advice = "" if annotations else ": give documents that carry codes, or an annotation file"
    return f"there are no labelled documents ({reasons}){advice}"


class _Resolver(dict[str, str | None]):
    """Each label's live code, looked up once, with a count of what became of the labels."""

    def __init__(self, vocabulary: Vocabulary | None, exclude: Iterable[str]) -> None:
        self._vocabulary = vocabulary
        self._total = 0
        self._live: set[str] = set()  # The labels that are live codes as they stand.
        self._uses: Counter[str] = Counter()  # Exact only for the other labels, which are the ones reported.
        self._outcomes: dict[str, str] = {}  # What became of each of the other labels.
        self._excluded = excluded_codes(exclude, vocabulary)

    def __missing__(self, label: str) -> str | None:
        if not isinstance(label, str):
            raise InputError(f"a code must be a string; got {label!r}")
        code, outcome = (label, "current") if self._vocabulary is None else self._vocabulary.trace(label)
        if code in self._excluded:
            code, self._outcomes[label] = None, "excluded"
        elif outcome != "current":
            self._outcomes[label] = outcome
        elif code == label:
            self._live.add(label)
        self[label] = code
        return code

    def resolve(self, labels: Sequence[str]) -> tuple[str, ...]:
        if isinstance(labels, str):  # Each of its characters would become a code.
            raise InputError(f"a document's codes must be a tuple or list, such as ({labels!r},)")
        self._total += len(labels)
        if len(self._live.intersection(labels)) == len(labels):
            return tuple(labels)
        self._uses.update(labels)
        return tuple(dict.fromkeys(filter(None, map(self.__getitem__, labels))))

    def amend(
        self, codes: tuple[str, ...], rejected: Sequence[str], decisions: dict[str, bool]
    ) -> tuple[tuple[str, ...], tuple[str, ...]]:
        """The accepted codes and the rejected ones. A decision overrules the document's own rejection."""
        self._total += len(decisions)
        self._uses.update(decisions.keys())
        verdicts = dict.fromkeys(codes, True) | dict.fromkeys(self.resolve(rejected), False)
        verdicts |= {code: accepted for label, accepted in decisions.items() if (code := self[label])}
        return tuple(filter(verdicts.get, verdicts)), tuple(filterfalse(verdicts.get, verdicts))

    def are_foreign(self, labels: Sequence[str]) -> bool:
        return 2 * sum(self[label] is None and self._outcomes[label] == "unknown" for label in labels) > len(labels)

    def _with_outcome(self, outcome: str) -> Counter[str]:
        return +Counter({label: self._uses[label] for label, found in self._outcomes.items() if found == outcome})

    def require_known(self) -> None:
        unknown = self._with_outcome("unknown")
        if 2 * unknown.total() > self._total:
            raise InputError(
                f"{unknown.total():,} of {self._total:,} labels, such as {unknown.most_common(1)[0][0]}, are "
                "outside the vocabulary: give the vocabulary that they come from, or annotations that use this one"
            )

    def report(self) -> Iterator[str]:
        for outcome, wording in _OUTCOMES.items():
            if labels := self._with_outcome(outcome):
                examples = [self._example(label) for label, _ in labels.most_common(3)]
                examples += [f"and {len(labels) - 3:,} more"] * (len(labels) > 3)
                count = f"{labels.total():,} label{'s' * (labels.total() > 1)}"
                yield f"{wording.format(labels=count)}: {', '.join(examples)}"

    def _example(self, label: str) -> str:
        if self[label]:
            return f"{label} to {self[label]}"
        term = self._vocabulary.get(short_id(label)) if self._vocabulary else None
        hints = (*term.replaced_by, *term.consider) if term else ()
        return f"{label} (consider {' or '.join(hints)})" if hints else label


class _Aliases:
    """Finds the id under which a file of labels or decisions knows each document. It takes the documents in order.

    The file may use the document's id, its DOI, or its number in a file without ids. That number must not be mistaken
    for a PMID, so it counts only if no document so far had an id of its own, and if the file cites no recent PMID, as
    any real annotation file would.
    """

    def __init__(self, known: Collection[str]) -> None:
        self._known = frozenset(known)
        self._dois = {name.lower(): name for name in known if name.startswith("10.")}
        self._by_number = not any(name.isdigit() and len(name) >= _RECENT_PMID_DIGITS for name in known)

    def of(self, document: Document, number: int) -> str:
        self._by_number = self._by_number and document.id.endswith(f":{number}")
        if document.id in self._known:
            return document.id
        return self._dois.get(document.doi or "", str(number) if self._by_number else document.id)
