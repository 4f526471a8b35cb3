"""Where a vocabulary's terms are mentioned. csrc/match/matcher.hpp gives the rules."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property
from typing import Any, Self

import msgspec
import numpy as np
from numpy.typing import NDArray

from gofast._core import match as native
from gofast.core.document import Document, as_documents, require_text
from gofast.core.errors import InputError
from gofast.core.progress import SILENT, Progress
from gofast.core.threads import thread_count
from gofast.io.archive import Archive, Part, prefixed
from gofast.lexical.matcher.entries import Entries, as_names
from gofast.lexical.matcher.mentions import Mentions
from gofast.lexical.matcher.packed_strings import Strings
from gofast.lexical.settings import MATCHERS, MatchSettings, named
from gofast.vocabulary import Vocabulary
from gofast.vocabulary.caching import Product, WithWarnings, cached_with_warnings, issue_warnings

_TABLES = ("words", "near", "states", "endings", "lengths")


class Match(msgspec.Struct, frozen=True, gc=False):
    code: str
    name: str
    synonym: str  # The vocabulary's string that matched.
    start: int  # text[start:end] is the mention.
    end: int
    cost: int  # 0 if nothing was edited.


class Matcher:
    """Finds the names and synonyms of a vocabulary's live terms. Safe to call from several threads.

    `settings` is "default", "paper", "exact" or a MatchSettings. `within` keeps to some hierarchies, subsets or
    subtrees, as `Vocabulary.select` reads them.
    """

    settings: MatchSettings
    codes: list[str]
    names: list[str]
    synonyms: Strings  # The vocabulary's string behind each entry.

    def __init__(
        self, vocabulary: Vocabulary, settings: str | MatchSettings = "default", *, within: Iterable[str] = ()
    ) -> None:
        settings = named(settings, MATCHERS)
        self._compile(Entries.of(vocabulary, settings, as_names(within), suggestible=False), settings)

    @classmethod
    def load(
        cls,
        path: str | os.PathLike[str],
        settings: str | MatchSettings = "default",
        *,
        within: Iterable[str] = (),
        progress: Progress = SILENT,
    ) -> Self:
        """The matcher for a vocabulary file. It is compiled on first use, and kept in the cache folder."""
        chosen, names = named(settings, MATCHERS), as_names(within)
        return load_compiled(
            path,
            ("matcher", chosen, names),
            lambda vocabulary: cls(vocabulary, chosen, within=names),
            cls.parts,
            cls.from_archive,
            progress,
        )

    @classmethod
    def of_entries(cls, entries: Entries, settings: MatchSettings) -> Self:
        matcher = cls.__new__(cls)
        matcher._compile(entries, settings)
        return matcher

    def _compile(self, entries: Entries, settings: MatchSettings) -> None:
        self.settings = settings
        self.codes, self.names = [term.code for term in entries.terms], [term.name for term in entries.terms]
        self.synonyms = Strings.of(entries.synonyms)
        self._start(native.compile(entries.texts, entries.columns, settings))

    def _start(self, tables: dict[str, NDArray[Any]]) -> None:
        self._tables = tables
        self._automaton = native.Automaton(
            tables["words"], tables["near"], tables["states"], tables["endings"], self.settings
        )

    def parts(self) -> dict[str, Part]:
        """What `from_archive` needs."""
        record = msgspec.msgpack.encode((self.settings, self.codes, self.names))
        return {"record": record, **self._tables, **prefixed("synonyms", self.synonyms.parts())}

    @classmethod
    def from_archive(cls, archive: Archive) -> Self:
        matcher = cls.__new__(cls)
        record = archive.array("record").data
        matcher.synonyms = Strings.from_archive(archive.section("synonyms"))
        tables = {name: archive.array(name) for name in _TABLES}
        try:
            matcher.settings, matcher.codes, matcher.names = msgspec.msgpack.decode(
                record, type=tuple[MatchSettings, list[str], list[str]]
            )
            matcher._start(tables)
        except (ValueError, msgspec.DecodeError) as error:
            raise archive.damaged(str(error)) from None
        return matcher

    @property
    def lengths(self) -> NDArray[np.int32]:
        """The number of words in each entry."""
        return self._tables["lengths"]

    def find(self, text: str | Document) -> list[Match]:
        """The matches in one text, in order of position. A document's offsets count in its `text`."""
        if not isinstance(text, str | Document):
            raise InputError(f"expected a string or a Document, got a {type(text).__name__}: for many, use find_all")
        return self.find_all([text], threads=1)[0]

    def find_all(self, texts: Iterable[str | Document], threads: int | None = None) -> list[list[Match]]:
        """The matches in each text."""
        starts, table = self._scan(list(as_documents(texts)), threads)
        return native.as_objects(Match, starts, table, self._labels, self._label)

    @cached_property
    def _labels(self) -> list[tuple[str, str, str] | None]:
        return [None] * len(self.lengths)

    def _label(self, entry: int, column: int) -> tuple[str, str, str]:
        return self.codes[column], self.names[column], self.synonyms[entry]

    def mentions(self, documents: Sequence[Document], threads: int | None = None) -> Mentions:
        """The matches that `find_all` gives, as arrays."""
        starts, table = self._scan(documents, threads)
        return Mentions(np.repeat(np.arange(len(documents)), np.diff(starts)), *table.T.copy())

    def contradicted(
        self, documents: Sequence[Document], rows: NDArray[np.integer], entries: NDArray[np.int32]
    ) -> NDArray[np.bool_]:
        """Whether entry entries[i] has a signed word, such as CD4+, that document rows[i] has only with other signs."""
        places, found = np.flatnonzero(self._signed[entries]), np.zeros(len(rows), bool)
        texts = {row: documents[row].text for row in set(rows[places].tolist())}
        terms = [self.synonyms[entry] for entry in entries[places].tolist()]
        found[places] = native.contradicted(terms, [texts[row] for row in rows[places].tolist()])
        return found

    @cached_property
    def _signed(self) -> NDArray[np.bool_]:
        entries, *_, signs = self._tables["endings"].T  # The fields of Ending in csrc/match/automaton.hpp.
        return np.bincount(entries[signs != 0], minlength=len(self.lengths)) > 0

    def _scan(self, documents: Sequence[Document], threads: int | None) -> tuple[NDArray[np.int64], NDArray[np.int32]]:
        require_text(documents)
        return self._automaton.find(with_titles_apart(documents), self.settings.overlaps, thread_count(threads))


def with_titles_apart(documents: Sequence[Document]) -> list[str]:
    """The texts with a form feed after each title, so that no match or sentence runs on into the abstract."""
    return [f"{each.title}\f{each.abstract}" if each.title else each.abstract for each in documents]


def load_compiled(
    path: str | os.PathLike[str],
    recipe: object,
    build: Callable[[Vocabulary], Product],
    parts: Callable[[Product], Mapping[str, Part]],
    restore: Callable[[Archive], Product],
    progress: Progress,
) -> Product:
    """What `build` makes of a vocabulary file, from the cache if it is there. `recipe` has the settings of `build`."""

    def make() -> WithWarnings[Product]:
        with progress.step("Compiling the vocabulary"):
            vocabulary, messages = Vocabulary.load_with_warnings(path)
            return build(vocabulary), messages

    packages = "features", "io", "lexical", "vocabulary"
    return issue_warnings(cached_with_warnings(path, recipe, packages, make, parts, restore, progress))
