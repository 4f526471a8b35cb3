"""A set of codes with their names and hierarchy."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator, Mapping, ValuesView
from functools import cached_property
from pathlib import Path
from typing import Literal

import msgspec

from gofast.core.errors import InputError
from gofast.vocabulary import go, mesh
from gofast.vocabulary.caching import WithWarnings, cached_with_warnings, issue_warnings
from gofast.vocabulary.hierarchy import Tree, children_of, distances
from gofast.vocabulary.identifiers import id_within, page_of, short_id, uri_of
from gofast.vocabulary.term import Term

# What became of a label. The first four lead to a live code.
Fate = Literal["current", "named", "merged", "replaced", "split", "obsolete", "unknown"]

_WORTH_CACHING = 500_000  # The size in bytes from which a file is cached.


class Vocabulary(Mapping[str, Term]):
    """Terms by code, obsolete ones included. It never changes, so each index is built on first use."""

    def __init__(self, terms: Iterable[Term], release: str | None = None) -> None:
        self._terms = {term.code: term for term in terms}
        self.release = release
        self._ancestors: dict[str, dict[str, int]] = {}  # Evaluation and genes ask for the same few many times.

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> Vocabulary:
        """Read OBO, OBO Graph JSON, MeSH XML, SKOS or a table, recognised by its content. Raises InputError.

        Whatever is left out is named in a GofastWarning. A large file is parsed once, and then found in the cache by
        its content.
        """
        return issue_warnings(cls.load_with_warnings(path))

    @classmethod
    def load_with_warnings(cls, path: str | os.PathLike[str]) -> WithWarnings[Vocabulary]:
        """As `load`, but the warnings are returned, not issued."""

        def parse() -> WithWarnings[Vocabulary]:
            from gofast.io.reading import PassedOver
            from gofast.vocabulary.formats import read_terms

            passed_over = PassedOver()
            return cls(*read_terms(path, passed_over)), passed_over.messages()

        if not Path(path).is_file() or Path(path).stat().st_size < _WORTH_CACHING:
            return parse()
        return cached_with_warnings(
            path,
            "terms",
            ["io", "vocabulary"],
            parse,
            lambda vocabulary: {"terms": vocabulary.to_bytes()},
            lambda archive: cls.from_bytes(archive.array("terms").data),
        )

    @classmethod
    def from_codes(cls, codes: Iterable[str]) -> Vocabulary:
        """A flat vocabulary with no names."""
        return cls(map(Term, codes))

    def to_bytes(self) -> bytes:
        return msgspec.msgpack.encode((list(self.values()), self.release))

    @classmethod
    def from_bytes(cls, data: bytes | memoryview) -> Vocabulary:
        return cls(*msgspec.msgpack.decode(memoryview(data), type=tuple[list[Term], str | None]))

    def __getitem__(self, code: str) -> Term:
        return self._terms[code]

    def __contains__(self, code: object) -> bool:
        return code in self._terms

    def __iter__(self) -> Iterator[str]:
        return iter(self._terms)

    def __len__(self) -> int:
        return len(self._terms)

    def __repr__(self) -> str:
        return f"<Vocabulary: {self.summary()}>"

    def summary(self) -> str:
        obsolete = sum(term.obsolete for term in self.values())
        return (
            f"{len(self) - obsolete:,} terms"
            + (f" and {obsolete:,} obsolete ones" if obsolete else "")
            + (f", release {self.release}" if self.release else "")
        )

    def values(self) -> ValuesView[Term]:
        return self._terms.values()

    def name(self, code: str) -> str:
        """The code's name, or the empty string."""
        return self._terms[code].name if code in self._terms else ""

    def uri(self, code: str) -> str:
        return (code in self._terms and self._terms[code].uri) or uri_of(code)

    def link(self, code: str) -> str | None:
        """The address of a web page about the term, if one is known."""
        return page_of(self.uri(code))

    # From labels to codes

    def resolve(self, label: str) -> str | None:
        """The live code for a code, a merged or replaced id, a URI or a name; None if there is not exactly one."""
        return self.trace(label)[0]

    def trace(self, label: str) -> tuple[str | None, Fate]:
        """As `resolve`, with the reason. `consider` hints are never followed: they need a person's decision."""
        code: str | None = label if label in self._terms else short_id(label)
        fate: Fate = "current"
        if code not in self._terms and code not in self._merged:
            key = _folded(short_id(label))
            code = self._spellings.get(key)
            if code is None:
                code, fate = self._named.get(key), "named"
        if code is None:
            bare = id_within(label) or (mesh.without_qualifiers(label) if self.check_tags else label)
            return (None, "unknown") if bare == label else self.trace(bare)
        if self._is_live(code):
            return code, fate
        successors = [found for found in distances([code], self._successors) if self._is_live(found)]
        if len(successors) != 1:
            return None, "split" if successors else "obsolete"
        return successors[0], "merged" if code in self._merged else "replaced"

    def _is_live(self, code: str) -> bool:
        return code in self._terms and not self._terms[code].obsolete

    def _successors(self, code: str) -> tuple[str, ...]:
        if self._is_live(code):
            return ()
        if code in self._merged:
            return (self._merged[code],)
        return self._terms[code].replaced_by if code in self._terms else ()

    @cached_property
    def _merged(self) -> dict[str, str]:
        return {old: term.code for term in self.values() for old in term.alternative_ids}

    @cached_property
    def _spellings(self) -> dict[str, str | None]:
        return _unambiguous((text, term.code) for term in self.values() for text in (term.code, self.uri(term.code)))

    @cached_property
    def _named(self) -> dict[str, str | None]:
        """Codes by name or exact synonym. A MeSH heading that is renamed keeps its old name as a synonym."""
        live = [term for term in self.values() if not term.obsolete]
        synonyms = ((s.text, term.code) for term in live for s in term.synonyms if s.scope == "EXACT")
        return _unambiguous(synonyms) | _unambiguous((term.name, term.code) for term in live if term.name)

    # The hierarchy

    @cached_property
    def children(self) -> Mapping[str, list[str]]:
        """The direct children of each code that has any."""
        return children_of(self.values())

    def ancestors(self, code: str, steps: int | None = None) -> dict[str, int]:
        """The codes above this one, up to `steps` away, each with its distance, nearest first."""
        if code not in self._terms:
            return {}
        if code not in self._ancestors:
            numbers = self._terms[code].tree_numbers
            found = self._tree.codes(numbers, Tree.above, None) if numbers else distances([code], self._parents)
            self._ancestors[code] = _without(code, found)
        found = self._ancestors[code]
        return found.copy() if steps is None else {above: far for above, far in found.items() if far <= steps}

    def descendants(self, code: str, steps: int | None = None) -> dict[str, int]:
        """The codes below this one, up to `steps` away, each with its distance, nearest first."""
        if code in self._terms and (numbers := self._terms[code].tree_numbers):
            return _without(code, self._tree.codes(numbers, self._tree.below, steps))
        return _without(code, distances([code], lambda parent: self.children.get(parent, ()), steps))

    def _parents(self, code: str) -> tuple[str, ...]:
        return self._terms[code].parents if code in self._terms else ()

    @cached_property
    def _tree(self) -> Tree:
        return Tree(self.values())

    @cached_property
    def hierarchies(self) -> tuple[str, ...]:
        """GO's aspects, MeSH's branch letters, or the codes of another vocabulary's roots. Sorted."""
        return tuple(sorted({name for term in self.values() for name in term.hierarchies}))

    def hierarchy(self, code: str) -> str | None:
        """The first hierarchy that the code is in."""
        return next(iter(self._terms[code].hierarchies), None) if code in self._terms else None

    def find_hierarchy(self, name: str) -> str:
        """The hierarchy that a user means: by its name in any letter case, its root, or GO's `P` or `BP`."""
        if found := self._hierarchy_names.get(name.strip().casefold()):
            return found
        known = ", ".join(self.hierarchies[:20]) or "none"
        raise InputError(f"the vocabulary has no hierarchy {name!r}; it has {known}")

    @cached_property
    def _hierarchy_names(self) -> dict[str, str]:
        names: dict[str, str] = {}
        for name in self.hierarchies:
            aliases = [self.name(name) or name, name]
            if aspect := go.ASPECTS.get(name):
                aliases += [aspect.root, aspect.letter, aspect.abbreviation, name.replace("_", " ")]
            names |= {alias.casefold(): name for alias in aliases}
        return names

    def level(self, code: str, hierarchy: str | None = None) -> int | None:
        """The shortest path from the root of `hierarchy`, or of any. A root is at 0, and MeSH's A01 at 1."""
        if code not in self._terms:
            return None
        term = self._terms[code]
        names = [name for name in term.hierarchies if hierarchy in (None, name)]
        if term.tree_numbers:
            return min((number.count(".") + 1 for number in term.tree_numbers if number[0] in names), default=None)
        return min((self._levels[name][code] for name in names if code in self._levels[name]), default=None)

    @cached_property
    def _levels(self) -> dict[str, dict[str, int]]:
        roots = {name: go.ASPECTS[name].root if name in go.ASPECTS else name for name in self.hierarchies}
        return {name: self.descendants(root) | {root: 0} for name, root in roots.items()}

    # Sets of codes

    def is_barred(self, code: str) -> bool:
        """Whether GO allows no annotation to the code: it is a root, only groups others, or is to become obsolete."""
        return code in go.ROOTS or (code in self._terms and not go.BARRED_SUBSETS.isdisjoint(self._terms[code].subsets))

    @cached_property
    def suggestible(self) -> dict[str, Term]:
        """The live terms, less GO's barred ones and MeSH's publication types, which label no paper."""
        return {
            code: term
            for code, term in self._terms.items()
            if not term.obsolete
            and not self.is_barred(code)
            and not (term.hierarchies == (mesh.PUBLICATION_BRANCH,) and code.startswith("D"))
        }

    @cached_property
    def check_tags(self) -> frozenset[str]:
        """MeSH's headings for species, sex, age and period, which indexers consider for every article."""
        return frozenset(code for code in mesh.CHECK_TAGS if code in self._terms)

    def select(self, within: Iterable[str]) -> set[str]:
        """The live codes in any of these hierarchies, subsets (slims), or subtrees by tree number, code or name."""
        selected: set[str] = set()
        for name in [within] if isinstance(within, str) else within:
            selected.update(self._members(name.strip()))
        return set(filter(self._is_live, selected))

    def _members(self, name: str) -> list[str]:
        if hierarchy := self._hierarchy_names.get(name.casefold()):
            return [term.code for term in self.values() if hierarchy in term.hierarchies]
        if subset := [term.code for term in self.values() if name.casefold() in map(str.casefold, term.subsets)]:
            return subset
        if name.upper() in self._tree.owners:
            return list(self._tree.codes([name.upper()], self._tree.below, None))
        if code := self.resolve(name):
            return [code, *self.descendants(code)]
        raise InputError(f"{name!r} is not a hierarchy, subset, tree number, live code or name in the vocabulary")


def _unambiguous(pairs: Iterable[tuple[str, str]]) -> dict[str, str | None]:
    """Codes by case-folded text, with None where two codes share one."""
    codes: dict[str, str | None] = {}
    for text, code in pairs:
        key = _folded(text)
        codes[key] = code if codes.get(key, code) == code else None
    return codes


def _folded(text: str) -> str:
    return " ".join(text.casefold().split())


def _without(code: str, found: dict[str, int]) -> dict[str, int]:
    found.pop(code, None)
    return found


def require_loaded(vocabulary: Vocabulary | None) -> None:
    if isinstance(vocabulary, str | os.PathLike):
        raise InputError("expected a Vocabulary, got a file's name: read it with Vocabulary.load")
