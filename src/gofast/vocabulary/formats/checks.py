"""What every reader does with its terms before they are a vocabulary."""

from collections.abc import Sequence

from msgspec.structs import replace

from gofast.reading import Source
from gofast.vocabulary.hierarchy import placed_by_roots
from gofast.vocabulary.term import Synonym, Term

_LISTS = ("synonyms", "parents", "hierarchies", "subsets", "alternative_ids", "replaced_by", "consider", "tree_numbers")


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
    """Finish an OBO ontology's terms: leave out what it imports from others, and place the rest in hierarchies."""
    terms = without_repeats(terms)
    codes = {term.code for term in terms}
    dangling = {parent for term in terms for parent in term.parents} - codes
    present = set(map(_prefix, codes))
    own = {prefix for prefix in present if prefix.casefold() == ontology.casefold()} or present
    if dangling or own != present:
        terms = [
            replace(term, parents=tuple(parent for parent in term.parents if _prefix(parent) in own))
            for term in terms
            if _prefix(term.code) in own
        ]
        require_parents(source, terms)
    return terms if any(term.hierarchies for term in terms) else placed_by_roots(terms)


def _prefix(code: str) -> str:
    return code[: max(code.find(":"), 0)]
