"""A set of codes with their names and hierarchy."""

from collections.abc import Iterable, Iterator, Mapping

from gofast.vocabulary.term import Term


class Vocabulary(Mapping[str, Term]):
    """Terms by code, obsolete ones included."""

    def __init__(self, terms: Iterable[Term], release: str | None = None) -> None:
        self._terms = {term.code: term for term in terms}
        self.release = release

    def __getitem__(self, code: str) -> Term:
        return self._terms[code]

    def __iter__(self) -> Iterator[str]:
        return iter(self._terms)

    def __len__(self) -> int:
        return len(self._terms)
