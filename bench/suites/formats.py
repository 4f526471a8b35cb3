"""Other formats, and evaluation.

The 2,979 test citations, laid out by the tests' own writers. gofast recognises the format, checks each record, drops
repeats and makes a `Document`. A peer only parses.
"""

from importlib import import_module
from pathlib import Path

from bench import Environment, Table, data, measure
from bench.suites.reading import ours

PARSERS = Environment("parsers", ("bioc", "openpyxl", "pandas", "pytrec-eval-terrier", "rispy"))
RANKS = 20

# For each format: its writer in tests/documents/layouts.py, its peer, the peer's module, and its records in `file`.
FORMATS = {
    "JSON Lines": ("json_lines", "json.loads loop", "json", "map(module.loads, file)"),
    "CSV": ("comma_table", "pandas", "pandas", "module.read_csv(file).itertuples()"),
    "TSV": ("quoted_tab_table", "pandas", "pandas", "module.read_table(file).itertuples()"),
    "Excel": ("excel", "openpyxl", "openpyxl", "list(module.load_workbook(file.buffer, True)['Papers'].values)[1:]"),
    "RIS": ("ris", "rispy", "rispy", "module.load(file)"),
    "BioC XML": ("bioc_xml", "bioc", "bioc.biocxml", "module.load(file).documents"),
    "PubTator": ("pubtator", "bioc", "bioc.pubtator", "module.load(file)"),
}


def parsing(clock, path, name):
    _, _, module, records = FORMATS[name]
    module = import_module(module)
    for _ in clock:
        with Path(path).open(encoding="utf-8") as file:
            documents = sum(1 for _ in eval(records, {"module": module, "file": file}))
    return {"Documents": documents}


def laid_out(layout):
    def write(path):
        from gofast import read_documents
        from tests.documents import layouts

        content = getattr(layouts, layout)(list(read_documents(data.citations_file("test"))))
        path.write_bytes(content.encode() if isinstance(content, str) else content)

    return data.made(f"reading/{layout}", write)


def saved_run():
    """Each citation's list mixes its own headings with those of the next ones."""

    def write(path):
        citations = data.citations("test")
        with path.open("w") as file:
            for place, citation in enumerate(citations):
                codes = sorted({code for each in citations[place : place + 3] for code in data.headings(each)})
                for rank, code in enumerate(codes[:RANKS], 1):
                    print(citation["pmid"], "Q0", code, rank, 1 / rank, "mixed", file=file)

    return data.made("reading/run.trec", write)


def evaluating(clock, path):
    from gofast import read_documents
    from gofast.evaluation import evaluate_file

    documents = list(read_documents(data.citations_file("test")))
    for _ in clock:
        report = evaluate_file(path, documents)
    return {"MAP@15": report["MAP@15"]}


def with_trec_eval(clock, path):
    import pytrec_eval

    labels = {citation["pmid"]: dict.fromkeys(data.headings(citation), 1) for citation in data.citations("test")}
    wanted = {f"{name}.1,5,10,15,20" for name in ("P", "recall", "map_cut", "ndcg_cut")} | {"recip_rank", "set_F"}
    for _ in clock:
        with Path(path).open() as file:
            found = pytrec_eval.RelevanceEvaluator(labels, wanted).evaluate(pytrec_eval.parse_run(file))
    return {"MAP@15": sum(each["map_cut_15"] for each in found.values()) / len(labels)}


def run():
    for name, (layout, peer, *_) in FORMATS.items():
        table, path = Table(f"{name} to documents"), laid_out(layout)
        table.add("gofast", measure(ours, [path], seconds=0.5))
        table.add_peer(peer, measure(parsing, path, name, environment=PARSERS, seconds=0.5), target=2)
        yield table
    table = Table("Evaluating a saved run", f"From a TREC run, {RANKS} codes deep, to the measures.")
    table.add("gofast", measure(evaluating, saved_run(), seconds=0.5))
    table.add_peer("pytrec_eval", measure(with_trec_eval, saved_run(), environment=PARSERS, seconds=0.5), target=2)
    yield table
