"""Writing and measuring suggestions.

Every contender starts from the same suggestions in memory: the 20 best MeSH headings, by SVMs, for each of the 2,979
abstracts of the 1970s set whose PMID is a multiple of five.
"""

from tempfile import TemporaryDirectory

from bench import Table, data, gofast_command, measure, measure_command

TOP = 20
CUTOFFS = (1, 5, 10, 15, 20)
HEADER = ("document", "code", "name", "rank", "score", "assigned")


def _model():
    def train(path):
        documents, vocabulary = data.citations_file("train"), data.shared("data/mesh/descriptors.tsv.gz")
        measure_command(
            gofast_command("train", documents, "--vocabulary", vocabulary, "--method", "svm", "--output", path),
            repeats=1,
        )

    return data.made("results/svm.gofast", train)


def _suggestions():
    import gofast

    model, documents = gofast.Model.load(_model()), list(gofast.read_documents(data.citations_file("test")))
    return model, documents, model.score(documents, TOP).top(TOP)


def _rows():
    model, documents, scores = _suggestions()
    columns = scores.rows, scores.columns, scores.ranks, scores.values.astype(float).round(6), scores.assigned
    return [
        (documents[row].id, model.codes[column], model.names[column], *rest)
        for row, column, *rest in zip(*(column.tolist() for column in columns), strict=True)
    ]


def gofast_writing(clock, path):
    from gofast import write_suggestions

    model, documents, scores = _suggestions()
    model.stream = lambda *_, **__: [(documents, scores)]
    for _ in clock:
        write_suggestions(model, documents, path)
    return {}


def csv_writing(clock, path):
    import csv
    from pathlib import Path

    rows = _rows()
    for _ in clock:
        with Path(path).open("w", newline="") as file:
            csv.writer(file, delimiter="\t").writerows([HEADER, *rows])
    return {}


def openpyxl_writing(clock, path):
    from openpyxl import Workbook

    rows = _rows()
    for _ in clock:
        workbook = Workbook(write_only=True)
        sheet = workbook.create_sheet()
        for row in [HEADER, *rows]:
            sheet.append(row)
        workbook.save(path)
    return {}


def gofast_measuring(clock):
    from gofast.evaluation import Judged

    _, documents, scores = _suggestions()
    labels = [document.codes for document in documents]
    for _ in clock:
        means = {name: float(values.mean()) for name, values in Judged.of(scores, labels).ranking(CUTOFFS).items()}
    return {name: means[name] for name in ("P@5", "MAP@15", "nDCG@10")}


def trec_eval_measuring(clock):
    from statistics import fmean

    from pytrec_eval import RelevanceEvaluator

    qrels, run = {document.id: dict.fromkeys(document.codes, 1) for document in _suggestions()[1]}, {}
    for document, code, _, rank, *_ in _rows():
        run.setdefault(document, {})[code] = float(-rank)
    wanted = {f"{name}.{','.join(map(str, CUTOFFS))}" for name in ("P", "recall", "map_cut", "ndcg_cut")}
    for _ in clock:
        results = list(RelevanceEvaluator(qrels, {*wanted, "recip_rank"}).evaluate(run).values())
        means = {name: fmean([result[name] for result in results]) for name in results[0]}
    return {"P@5": means["P_5"], "MAP@15": means["map_cut_15"], "nDCG@10": means["ndcg_cut_10"]}


def run():
    _model()
    with TemporaryDirectory() as folder:
        table = Table("Suggestions to TSV", "Only gofast guards cells against spreadsheets and syncs the file to disk.")
        table.add("gofast", measure(gofast_writing, f"{folder}/ours.tsv"))
        table.add_peer("Python's csv", measure(csv_writing, f"{folder}/theirs.tsv"), target=2)
        yield table

        table = Table("Suggestions to Excel", "openpyxl is in its write-only mode.")
        table.add("gofast", measure(gofast_writing, f"{folder}/ours.xlsx"))
        table.add_peer("openpyxl", measure(openpyxl_writing, f"{folder}/theirs.xlsx"), target=2)
        yield table

    table = Table("Ranking measures", "P, R, MAP and nDCG at five cut-offs, and the reciprocal rank.")
    table.add("gofast", measure(gofast_measuring))
    table.add_peer("trec_eval, through pytrec_eval", measure(trec_eval_measuring), target=2)
    yield table
