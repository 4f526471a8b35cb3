"""From text to a matrix.

`Vectorizer` also stems and drops stop words, which scikit-learn's `TfidfVectorizer` by default does not. The second
table adds `read_documents`, on four files: TIB-SID's training records, or 30,000 citations of the PubMed baseline.
"""

import gzip
import json
from statistics import median

from bench import PEERS, Table, data, gofast_command, measure, peers, shared
from bench.table import duration, significant

FILES = 4


def weighing(clock, is_ours):
    if is_ours:
        import scipy.sparse  # noqa: F401  Not to be timed.

        from gofast import Vectorizer

        vectorizer = Vectorizer(threads=1)
    else:
        from sklearn.feature_extraction.text import TfidfVectorizer

        vectorizer = TfidfVectorizer()
    texts = [data.text(citation) for citation in data.citations()]
    for _ in clock:
        vectorizer.fit_transform(texts)


def reading(clock, paths, threads):
    import scipy.sparse  # noqa: F401  Not to be timed.

    from gofast import Vectorizer, read_documents

    for _ in clock:
        Vectorizer(threads=threads).fit_transform(read_documents(paths, threads=threads))


def write_files(folder):
    folder.mkdir()
    records = data.read_lines(shared("data/benchmarks/tib-sid/train.jsonl.gz"))
    citations = list(data.pubmed_records().values())
    for part in range(FILES):
        lines = folder / f"{part}.jsonl"
        lines.write_text("".join(f"{json.dumps(record)}\n" for record in records[part::FILES]))
        peers.run(*gofast_command("convert", lines, "--output", lines.with_suffix(".csv")))
        (folder / f"{part}.xml.gz").write_bytes(gzip.compress(data.pubmed_xml(citations[part::FILES]), 6))


def run():
    table = Table("1970s abstracts to weights")
    table.add("gofast", measure(weighing, True))
    table.add_peer("scikit-learn", measure(weighing, False, environment=PEERS))
    yield table

    table, folder = Table("Reading and counting"), data.made("data/several-files", write_files)
    for name, suffix in (("TIB-SID, JSON Lines", "jsonl"), ("TIB-SID, CSV", "csv"), ("PubMed XML, gzipped", "xml.gz")):
        paths = sorted(folder.glob(f"*.{suffix}"))
        one, two = (median(measure(reading, paths, threads).wall) for threads in (1, 2))
        figures = {"One thread": duration(one), "Two threads": duration(two), "Gain": f"{significant(one / two)}×"}
        table.add(name, figures=figures)
    yield table
