"""Text to weights.

`Vectorizer` folds Unicode, drops stop words, stems and gives atc weights. scikit-learn's `TfidfVectorizer` runs with
its defaults, so it does not stem.
"""

from itertools import cycle, islice

from bench import PEERS, Table, data, measure

STREAMED = 1_000_000


def texts_of(part):
    return [data.text(citation) for citation in data.citations(part)]


def vectorizer(threads):
    """gofast's on this many threads, or for None scikit-learn's."""
    if threads:
        import scipy.sparse  # noqa: F401  Not to be timed.

        from gofast import Vectorizer

        return Vectorizer(threads=threads)
    from sklearn.feature_extraction.text import TfidfVectorizer

    return TfidfVectorizer()


def fit(clock, threads):
    texts, fresh = texts_of("all"), vectorizer(threads)
    for _ in clock:
        matrix = fresh.fit_transform(texts)
    return {"Features": matrix.shape[1]}


def transform(clock, threads):
    texts, fitted = texts_of("test"), vectorizer(threads).fit(texts_of("train"))
    for _ in clock:
        fitted.transform(texts)


def stream(clock):
    texts, fresh = texts_of("all"), vectorizer(1)
    for _ in clock:
        # Each text gets a word of its own, so that the vocabulary keeps growing as a real one does.
        rows = fresh.fit_rows(f"{text} id{number}" for number, text in enumerate(islice(cycle(texts), STREAMED)))
    return {"Features": rows.width, "Matrix, MB": round(sum(array.nbytes for array in rows[:3]) / 1e6)}


def run():
    table = Table("Text to weights", "`fit_transform` on the 14,832 citations of the 1970s set, one thread.")
    table.add("gofast", measure(fit, 1))
    table.add_peer("scikit-learn", measure(fit, None, environment=PEERS), target=5)
    yield table

    table = Table("New text to weights", "`transform` on the 2,979 test citations, one thread.", chart=False)
    table.add("gofast", measure(transform, 1))
    table.add_peer("scikit-learn", measure(transform, None, environment=PEERS), target=5)
    yield table

    table = Table("A million texts as a stream", "The 1970s set repeated, with a new word in each text.", chart=False)
    table.add("gofast", measure(stream, repeats=1))
    yield table
