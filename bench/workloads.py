"""The matrices that the solvers are timed on. Each is made once from the real data, and every contender reads that."""

import re
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from bench import data

MIN_DOCUMENTS = 5


class Workload(NamedTuple):
    X: sparse.csr_matrix  # Documents by features, float32.
    Y: sparse.csc_matrix  # Documents by codes, 0 or 1, with the commonest code first.

    def sample(self, n_codes: int) -> "Workload":
        return Workload(self.X, self.Y[:, even_sample(self.Y.shape[1], n_codes)])

    @property
    def default_cost(self) -> float:
        """SVM Light's default C, which every contender is given. It is 1 where rows have unit length."""
        return float(np.sqrt(self.X.power(2).sum(axis=1)).mean() ** -2)


def even_sample(total: int, size: int) -> NDArray[np.int64]:
    """The middle of each of `size` equal parts of range(total)."""
    size = min(size, total)
    return ((np.arange(size) + 0.5) * total / size).astype(np.int64)


def load(name: str) -> Workload:
    """One of WORKLOADS. Only gofast's environment can make it; after that, any can load it."""

    def make(folder: Path) -> None:
        X, Y = WORKLOADS[name]()
        folder.mkdir()
        sparse.save_npz(folder / "X.npz", sparse.csr_matrix(X, dtype=np.float32).sorted_indices(), compressed=False)
        sparse.save_npz(folder / "Y.npz", sparse.csc_matrix(Y, dtype=np.float32).sorted_indices(), compressed=False)

    folder = data.made(f"workloads/{name}", make)
    return Workload(sparse.load_npz(folder / "X.npz"), sparse.load_npz(folder / "Y.npz"))


def _weights(texts: Sequence[str], fitted_on: Sequence[str] | None = None) -> sparse.csr_matrix:
    import Stemmer
    from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS, CountVectorizer

    stem = Stemmer.Stemmer("porter").stemWords
    counter = CountVectorizer(
        analyzer=lambda text: stem([w for w in re.findall("[a-z0-9]{2,}", text.lower()) if w not in ENGLISH_STOP_WORDS])
    )
    known = counter.fit_transform(fitted_on or texts)
    counts = (counter.transform(texts) if fitted_on else known).astype(np.float64)
    idf = np.log(known.shape[0] / known.getnnz(axis=0))
    largest = counts.max(axis=1).toarray().ravel().repeat(counts.getnnz(axis=1))
    counts.data = (0.5 + 0.5 * counts.data / largest) * idf[counts.indices]
    return _unit_rows(counts)


def _unit_rows(X: sparse.csr_matrix) -> sparse.csr_matrix:
    from sklearn.preprocessing import normalize

    return normalize(X)


def _labels(codes: Sequence[Sequence[str]], counted_on: Sequence[Sequence[str]] | None = None) -> sparse.csc_matrix:
    """A column for each code that has enough documents."""
    names, counts = np.unique([code for row in counted_on or codes for code in row], return_counts=True)
    order = np.argsort(-counts, kind="stable")[: (counts >= MIN_DOCUMENTS).sum()]
    column = {name: number for number, name in enumerate(names[order])}
    pairs = [(number, column[code]) for number, row in enumerate(codes) for code in row if code in column]
    return sparse.csc_matrix((np.ones(len(pairs)), tuple(np.transpose(pairs))), shape=(len(codes), len(column)))


def _of_citations(citations: list[data.Citation], text: Callable[[data.Citation], str] = data.text) -> Workload:
    return Workload(_weights(list(map(text, citations))), _labels(list(map(data.headings, citations))))


def _test_part() -> Workload:
    test, training = data.citations("test"), data.citations("train")
    return Workload(
        _weights(list(map(data.text, test)), list(map(data.text, training))),
        _labels(list(map(data.headings, test)), list(map(data.headings, training))),
    )


def _articles() -> Workload:
    articles = data.read_lines(data.shared("data/go/craft-go.jsonl.gz"))
    codes = [sorted({mention["id"] for mention in article["annotations"]}) for article in articles]
    return Workload(_weights([article["text"] for article in articles]), _labels(codes))


def _near_duplicates() -> Workload:
    X, Y = load("1970s")
    copies = sparse.vstack([X] * 10, format="csr")
    copies.data *= np.random.default_rng(0).random(copies.nnz) >= 0.1
    copies.eliminate_zeros()
    return Workload(_unit_rows(copies), sparse.vstack([Y] * 10))


def _embeddings(dimensions: int) -> Workload:
    from sklearn.decomposition import TruncatedSVD

    X, Y = load("1970s")
    return Workload(_unit_rows(TruncatedSVD(dimensions, n_iter=2, random_state=0).fit_transform(X)), Y)


def _commonest() -> Workload:
    X, Y = load("1970s")
    return Workload(X, Y[:, :100])


def _balanced() -> Workload:
    X, Y = load("1970s")
    return Workload(X, Y[:, [np.abs(Y.getnnz(axis=0) - Y.shape[0] / 2).argmin()]])


def _uneven() -> Workload:
    X, Y = load("1970s")
    return Workload(sparse.diags(np.random.default_rng(0).lognormal(0, 1, X.shape[0])) @ X, Y)


WORKLOADS: dict[str, Callable[[], Workload]] = {
    "1970s": lambda: _of_citations(data.citations()),
    "train": lambda: _of_citations(data.citations("train")),
    "test": _test_part,  # With the features and the codes of "train".
    "commonest": _commonest,
    "titles": lambda: _of_citations(data.citations(), lambda citation: citation["title"]),
    "articles": _articles,
    "near-duplicates": _near_duplicates,
    "200-documents": lambda: _of_citations(data.citations()[:200]),
    "embeddings": lambda: _embeddings(384),
    "balanced": _balanced,
    "uneven": _uneven,
    "ten-features": lambda: _embeddings(10),
}
