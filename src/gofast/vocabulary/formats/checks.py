"""The readers' shared last steps: joining repeated codes, checking parents, and leaving out imported terms."""

from collections.abc import Sequence

from msgspec.structs import replace

from gofast.io.reading import Source
from gofast.vocabulary.hierarchy import children_of, distances, placed_by_roots
from gofast.vocabulary.identifiers import short_id
from gofast.vocabulary.term import Synonym, Term

INSTANCES = "left out {count} instance(s), since only classes are terms"
OTHER_LANGUAGES = "left out {count} label(s) in other languages"
_LISTS = (
    "synonyms",
    "parents",
    "wholes",
    "hierarchies",
    "subsets",
    "alternative_ids",
    "replaced_by",
    "consider",
    "tree_numbers",
)


def without_repeats(terms: list[Term]) -> list[Term]:
    """Join the entries that share a code. The first name stays, and any other becomes a synonym."""
    if len({term.code for term in terms}) == len(terms):
        return terms
    entries: dict[str, list[Term]] = {}
    for term in terms:
        entries.setdefault(term.code, []).append(term)
    return [_joined(group) for group in entries.values()]


def _joined(entries: Sequence[Term]) -> Term:
    name, *other_names = list(dict.fromkeys(entry.name for entry in entries if entry.name)) or [""]
    lists = {field: [item for entry in entries for item in getattr(entry, field)] for field in _LISTS}
    lists["synonyms"] += map(Synonym, other_names)
    distinct = {field: tuple(dict.fromkeys(items)) for field, items in lists.items()}
    return replace(entries[0], name=name, obsolete=any(entry.obsolete for entry in entries), **distinct)


def require_parents(source: Source, terms: Sequence[Term]) -> None:
    codes = {term.code for term in terms}
    for term in terms:
        if not codes.issuperset(term.parents):
            missing = next(parent for parent in term.parents if parent not in codes)
            raise source.error(
                None, f"{missing}, a parent of {term.code}, is missing: the file seems incomplete, so get it again"
            )


def as_ontology(source: Source, terms: list[Term], ontology: str) -> list[Term]:
    """Finish an OBO ontology's terms: leave out what it only borrows from others, and place the rest in hierarchies."""
    terms = without_repeats([_with_short_ids(term) if term.obsolete else term for term in terms])
    codes = {term.code for term in terms}
    dangling = {parent for term in terms for parent in term.parents} - codes
    present = set(map(_prefix, codes))
    own = {prefix for prefix in present if prefix.casefold() == ontology.casefold()} or present
    if dangling or own != present:
        kept = {code for code in codes if _prefix(code) in own}
        if own != {"GO"}:  # GO's imports only help to define its terms, and are never annotated.
            kept = _with_adopted(terms, kept)
        for term in terms:
            if term.code not in kept:
                source.pass_over("left out {count} term(s) imported from other ontologies", _prefix(term.code))
        parents = kept | {code for code in dangling if _prefix(code) in own}
        terms = [
            replace(term, parents=tuple(filter(parents.__contains__, term.parents)))
            for term in terms
            if term.code in kept
        ]
        require_parents(source, terms)
    return terms if any(term.hierarchies for term in terms) else placed_by_roots(terms)


def _with_short_ids(term: Term) -> Term:
    """Some ontologies give a replacement by its URI."""
    return replace(
        term, replaced_by=tuple(map(short_id, term.replaced_by)), consider=tuple(map(short_id, term.consider))
    )


def _with_adopted(terms: Sequence[Term], own: set[str]) -> set[str]:
    """Add the terms of other ontologies that replace these or lie below them, as MONDO's diseases do in EFO."""
    below = children_of(terms)
    for term in terms:
        if term.replaced_by:
            below.setdefault(term.code, []).extend(term.replaced_by)
    return {term.code for term in terms}.intersection(distances(own, lambda code: below.get(code, ())))


def _prefix(code: str) -> str:
    return code[: max(code.find(":"), 0)]
