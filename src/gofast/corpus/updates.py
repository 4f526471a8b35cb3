"""Which records PubMed's later files overrule, found by a first pass that keeps only PMIDs."""

import re
from array import array
from collections.abc import Callable, Generator, Sequence
from pathlib import Path

from gofast.core.progress import Progress
from gofast.core.threads import chain_ahead
from gofast.corpus.formats import pubmed
from gofast.corpus.formats.context import Count
from gofast.corpus.pmid_set import PmidSet
from gofast.io.reading import Input

Mentions = dict[int, tuple[int, bool]]  # For each PMID of a file: its highest version, and whether that is deleted.


def in_release_order(inputs: Sequence[Input]) -> list[Input]:
    """Sort the files that have NLM's names, such as pubmed25n1275.xml.gz. The others keep their places."""
    numbers = [re.match(r"(?:pubmed|medline)(\d\dn\d{4})\.", Path(given.name).name) for given in inputs]
    numbered = iter(sorted((number[1], place) for place, number in enumerate(numbers) if number))
    return [inputs[next(numbered)[1]] if number else given for given, number in zip(inputs, numbers, strict=True)]


class Updates:
    """The later record of a PMID wins whole, unless it is of a lower version.

    The files are scanned from the last to the second. That takes one bit for each PMID, and four bytes for each
    record that is overruled. The first file, which can overrule nothing, is not scanned.
    """

    def __init__(self, inputs: Sequence[Input], threads: int, progress: Progress) -> None:
        self._later = PmidSet()
        self._versions: dict[int, int] = {}  # Only the few above 1.
        self._deleted: set[int] = set()
        self._overruled: dict[Input, array[int]] = {}
        scanned = inputs[:0:-1]
        with progress.step("Looking for updates", len(scanned)) as advance:
            for place, mentions in enumerate(chain_ahead(map(_scan, scanned), threads)):
                self._overruled[scanned[place]] = self._add(mentions)
                advance(place + 1)

    def judge(self, given: Input) -> Callable[[int, int], Count | None]:
        """Return a function from a PMID and version in this file to the reason why it is overruled, if it is."""
        if given not in self._overruled:
            return lambda pmid, version: self._reason(pmid) if self._comes_later(pmid, version) else None
        overruled = set(self._overruled[given])
        return lambda pmid, version: self._reason(pmid) if pmid in overruled else None

    def _add(self, mentions: Mentions) -> "array[int]":
        overruled = array("i")
        for pmid, (version, deleted) in mentions.items():
            if not self._later.add(pmid) and self._comes_later(pmid, version):
                overruled.append(pmid)
                continue
            if version > 1:
                self._versions[pmid] = version
            if deleted:
                self._deleted.add(pmid)
        return overruled

    def _comes_later(self, pmid: int, version: int) -> bool:
        return pmid in self._later and self._versions.get(pmid, 1) >= version

    def _reason(self, pmid: int) -> Count:
        return Count.DELETED if pmid in self._deleted else Count.REVISED


def _scan(given: Input) -> Generator[Mentions, None, None]:
    mentions: Mentions = {}
    with given.open() as source:
        for pmid, version, deleted in pubmed.mentions(source):
            if pmid not in mentions or version >= mentions[pmid][0]:
                mentions[pmid] = version, deleted
    yield mentions
