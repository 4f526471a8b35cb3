"""The matrices that the solvers are timed on. Each is made once, and every contender reads that."""

import gzip
from collections import Counter
from collections.abc import Callable, Iterable
from functools import partial
from itertools import chain, pairwise
from operator import itemgetter
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from bench import data

MIN_DOCUMENTS = 5
GROWING_SIZES = (10_000, 30_000, 90_000)
SYNTHETIC_SIZES = (10_000, 100_000, 1_000_000)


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
    """The middle of each of `size` equal parts of range(total). An odd multiple of `size` includes them all."""
    size = min(size, total)
    return (2 * np.arange(size) + 1) * total // (2 * size)


def load(name: str) -> Workload:
    """One of WORKLOADS. Only gofast's environment can make it; after that, any can load it."""

    def make(folder: Path) -> None:
        X, Y = WORKLOADS[name]()
        folder.mkdir()
        sparse.save_npz(folder / "X.npz", sparse.csr_matrix(X, dtype=np.float32).sorted_indices(), compressed=False)
        sparse.save_npz(folder / "Y.npz", sparse.csc_matrix(Y, dtype=np.float32).sorted_indices(), compressed=False)

    folder = data.made(f"workloads/{name}", make)
    return Workload(sparse.load_npz(folder / "X.npz"), sparse.load_npz(folder / "Y.npz"))


def svm_light_rows(X: sparse.csr_matrix) -> list[str]:
    pairs = [f"{column + 1}:{value:.8g}" for column, value in zip(X.indices.tolist(), X.data.tolist(), strict=True)]
    return [" ".join(pairs[start:end]) for start, end in pairwise(X.indptr)]


def write_examples(path: Path, rows: list[str], column: sparse.csc_matrix) -> None:
    """One code's examples, for SVM Light."""
    labels = column.toarray().ravel()
    path.write_text("".join(f"{'+1' if label else '-1'} {row}\n" for label, row in zip(labels, rows, strict=True)))


def _of_files(training: Path, test: Path | None = None, text: Callable[[data.Citation], str] = data.text) -> Workload:
    """The training citations; or the test citations, with the features and the codes of the training ones."""
    from gofast import Vectorizer

    vectorizer = Vectorizer("atc")
    X = vectorizer.fit_transform(map(text, data.stream_lines(training)))
    counts = Counter(chain.from_iterable(map(data.headings, data.stream_lines(training))))
    if test is not None:
        X = vectorizer.transform(map(text, data.stream_lines(test)))
    return Workload(X, _labels(map(data.headings, data.stream_lines(test or training)), counts))


def _labels(codes: Iterable[Iterable[str]], counts: Counter[str], least: int = MIN_DOCUMENTS) -> sparse.csr_matrix:
    """A column for each code that has enough documents."""
    column = {code: number for number, (code, n) in enumerate(counts.most_common()) if n >= least}
    rows = [[column[code] for code in row if code in column] for row in codes]
    starts = np.cumsum([0, *map(len, rows)])
    return sparse.csr_matrix((np.ones(starts[-1]), list(chain(*rows)), starts), shape=(len(rows), len(column)))


def _of_texts(texts: Iterable[str], codes: list[list[str]]) -> Workload:
    from gofast import Vectorizer

    return Workload(Vectorizer("atc").fit_transform(texts), _labels(codes, Counter(chain(*codes))))


def _unit_rows(X: sparse.csr_matrix) -> sparse.csr_matrix:
    from sklearn.preprocessing import normalize

    return normalize(X)


def _first_200() -> Workload:
    citations = data.citations()[:200]
    return _of_texts(map(data.text, citations), list(map(data.headings, citations)))


def _articles() -> Workload:
    articles = data.read_lines(data.shared("data/go/craft-go.jsonl.gz"))
    codes = [sorted({mention["id"] for mention in article["annotations"]}) for article in articles]
    return _of_texts([article["text"] for article in articles], codes)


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


def _synthetic(n_documents: int) -> Workload:
    from bench.synthetic import synthetic_file

    return _of_files(synthetic_file(n_documents))


def _of_records(folder: str, test: str | None = None, rows: int | None = None) -> Workload:
    """A public set's training records, or its `test` part, in `ltc` weights and with every code."""
    from gofast import Vectorizer

    def part(name: str) -> list[data.Citation]:
        return data.read_lines(data.shared(f"data/benchmarks/{folder}/{name}.jsonl.gz"))

    records, vectorizer = part("train")[:rows], Vectorizer("ltc")
    X = vectorizer.fit_transform(map(data.text, records))
    counts = Counter(code for record in records for code in record["codes"])
    if test is not None:
        records = part(test)
        X = vectorizer.transform(map(data.text, records))
    return Workload(X, _labels((record["codes"] for record in records), counts, least=1))


def _of_matrix(folder: str) -> Workload:
    """The training part of a set in the format of the Extreme Classification Repository, with rows of unit length."""
    from sklearn.datasets import load_svmlight_file

    with gzip.open(data.shared(f"data/benchmarks/{folder}/train.txt.gz")) as file:
        _, width, _ = map(int, file.readline().split())
        X, codes = load_svmlight_file(file, n_features=width, multilabel=True, zero_based=True)
    return Workload(_unit_rows(X), _labels(codes, Counter(chain(*codes)), least=1))


def _with_five_grams() -> Workload:
    from sklearn.feature_extraction.text import TfidfVectorizer

    X, Y = load("1970s")
    grams = TfidfVectorizer(analyzer="char_wb", ngram_range=(5, 5), sublinear_tf=True)
    return Workload(_unit_rows(sparse.hstack([X, grams.fit_transform(map(data.text, data.citations()))])), Y)


# NAME-test holds other documents, with the features and the codes of NAME.
WORKLOADS: dict[str, Callable[[], Workload]] = {
    "1970s": lambda: _of_files(data.citations_file()),
    "split": lambda: _of_files(data.citations_file("train")),
    "split-test": lambda: _of_files(data.citations_file("train"), data.citations_file("test")),
    "commonest": _commonest,
    "titles": lambda: _of_files(data.citations_file(), text=itemgetter("title")),
    "articles": _articles,
    "near-duplicates": _near_duplicates,
    "200-documents": _first_200,
    "embeddings": lambda: _embeddings(384),
    "balanced": _balanced,
    "uneven": _uneven,
    "ten-features": lambda: _embeddings(10),
    "five-grams": _with_five_grams,
    "tib-sid": partial(_of_records, "tib-sid"),
    "tib-sid-test": partial(_of_records, "tib-sid", "dev"),
    **{f"tib-sid-{n}": partial(_of_records, "tib-sid", rows=n) for n in GROWING_SIZES},
    "ohsumed": partial(_of_records, "ohsumed"),
    **{name: partial(_of_matrix, name) for name in ("bibtex", "delicious")},
    **{f"synthetic-{n}": partial(_synthetic, n) for n in SYNTHETIC_SIZES},
}
