"""A seeded generator of labelled citations, as many as are wanted, with the statistics of the 1970s set.

A citation starts from a real one, whose length it takes, and a relative that shares a heading with it. Its headings are
a mix of theirs. Its text is short runs of words, from those two and from other citations that have its headings, so
words keep their frequencies and their ties to headings. Some runs repeat, as real abstracts repeat their words.

Two things grow beyond the real set. Each citation is in one of three fields, which have their own versions of all but
the commonest headings and words: that makes 25,000 codes. And the rarest words take endings from an unbounded Zipf
distribution, so the vocabulary grows as a power of the number of documents (Heaps' law).

Synthetic citations that share an original are more alike than real ones, so precision on them compares learners and
says nothing of real data.
"""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import count, islice, pairwise
from pathlib import Path

import msgspec
import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from bench import data

CODES = 25_000
FIELDS = 3
BATCH = 5_000
RUN = 6  # Words copied together.
TITLE = 12  # Words.
OWN_HEADINGS = 0.8  # The chance that one of the original's headings stays; the relative's join with the rest.
SOURCES = (0.3, 0.1, 0.6)  # The chances that a run is from the original, the relative, or a citation with a heading.
REPEATS = 0.3  # The chance that a run repeats the one before it.
SHARED_WORDS = 20_000  # The commonest spellings, which are the same in every field.
RARE_WORD = 2  # Citations. Words in no more than this take an ending.
ZIPF = 1.7  # Distinct endings grow as the power 1 / ZIPF of the draws.


def _one_of_each(rows: sparse.csr_array, which: NDArray[np.int64], random: np.random.Generator) -> NDArray[np.int32]:
    """A random column from each of those rows."""
    return rows.indices[random.integers(rows.indptr[which], rows.indptr[which + 1])]


def _thinned(rows: sparse.csr_array, chance: float, random: np.random.Generator) -> sparse.csr_array:
    rows.data &= random.random(rows.nnz) < chance
    return rows


def _numbered(lists: list[list[str]]) -> tuple[NDArray[np.object_], sparse.csr_array]:
    """The distinct strings, from the one in most lists, and the lists as rows of their numbers, in order."""
    frequency = Counter(string for strings in lists for string in dict.fromkeys(strings))
    number = {string: rank for rank, (string, _) in enumerate(frequency.most_common())}
    columns = [number[string] for strings in lists for string in strings]
    starts = np.cumsum([0, *map(len, lists)])
    return np.array(list(number), object), sparse.csr_array((np.ones(len(columns), bool), columns, starts))


class Generator:
    def __init__(self, real: list[data.Citation]) -> None:
        self.words, self.texts = _numbered([re.findall(r"\w+", data.text(citation).lower()) for citation in real])
        self.headings, self.labels = _numbered([data.headings(citation) for citation in real])
        self.citations_of = self.labels.T.tocsr()
        self.first_rare_word = (np.bincount(self.texts.tocoo(copy=True).tocsr().indices) > RARE_WORD).sum()
        self.shared_headings = len(self.headings) - -(-(CODES - len(self.headings)) // (FIELDS - 1))

    def citations(self, seed: int) -> Iterator[data.Citation]:
        """An endless stream. A longer set starts with every shorter one of the same seed."""
        for batch in count():
            random = np.random.default_rng([seed, batch])
            originals = random.integers(self.labels.shape[0], size=BATCH)
            relatives = _one_of_each(self.citations_of, _one_of_each(self.labels, originals, random), random)
            fields = random.integers(FIELDS, size=BATCH)
            labels = self._labels(originals, relatives, random)
            texts = self._texts(originals, relatives, labels, fields, random)
            for row, words in enumerate(texts):
                headings = labels.indices[labels.indptr[row] : labels.indptr[row + 1]].tolist()
                yield {
                    "id": f"synthetic-{seed}-{batch * BATCH + row}",
                    "title": " ".join(words[:TITLE]),
                    "abstract": " ".join(words[TITLE:]),
                    "mesh": [
                        {"ui": f"{self.headings[h]}-{fields[row] * (h >= self.shared_headings)}"} for h in headings
                    ],
                }

    def _labels(self, originals: NDArray, relatives: NDArray, random: np.random.Generator) -> sparse.csr_array:
        own = _thinned(self.labels[originals], OWN_HEADINGS, random)
        own.data[random.integers(own.indptr[:-1], own.indptr[1:])] = True  # No citation is left without a heading.
        return own + _thinned(self.labels[relatives], 1 - OWN_HEADINGS, random)

    def _texts(
        self,
        originals: NDArray,
        relatives: NDArray,
        labels: sparse.csr_array,
        fields: NDArray,
        random: np.random.Generator,
    ) -> list[list[str]]:
        starts, lengths = self.texts.indptr, np.diff(self.texts.indptr)
        n_runs = lengths[originals] // RUN + 1
        owners = np.arange(BATCH).repeat(n_runs)
        others = _one_of_each(self.citations_of, _one_of_each(labels, owners, random), random)
        kinds = random.choice(len(SOURCES), len(owners), p=SOURCES)
        sources = np.choose(kinds, [originals[owners], relatives[owners], others])[:, None]
        runs = self.texts.indices[
            starts[sources] + (random.integers(lengths[sources]) + np.arange(RUN)) % lengths[sources]
        ]

        endings = fields[owners, None] * (runs >= SHARED_WORDS)
        rare = runs >= self.first_rare_word
        endings[rare] = random.zipf(ZIPF, rare.sum()) - 1
        words, changed = self.words[runs], endings > 0
        words[changed] += np.array([f"x{ending}" for ending in endings[changed].tolist()], object)

        fresh = (random.random(len(owners)) >= REPEATS) | (np.diff(owners, prepend=-1) > 0)
        flat = words[np.flatnonzero(fresh)[fresh.cumsum() - 1]].ravel().tolist()
        return [flat[start:end] for start, end in pairwise([0, *(RUN * n_runs.cumsum()).tolist()])]


def synthetic_file(n_documents: int, seed: int = 0) -> Path:
    """That many synthetic citations, in a JSON Lines file like the real set's. A million take 1.2 GB."""

    def write(path: Path) -> None:
        with path.open("wb") as file:
            for citation in islice(Generator(data.citations()).citations(seed), n_documents):
                file.write(msgspec.json.encode(citation) + b"\n")

    return data.made(f"data/synthetic-{n_documents}-{seed}.jsonl", write)
