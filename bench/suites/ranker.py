"""Ranking codes with no training.

The default ranker's weights were fitted on 500 training citations and on the GO abstracts with even PMIDs. The
accuracy below is that on the others.
"""

import sys
from collections import Counter

from bench import Table, data, gofast_command, measure, measure_command, oger, shared
from bench.ranker_sets import GO, MESH, PROTEIN_BINDING, go_documents, mesh_documents

REPEATS = 3


def ours(clock, explain):
    from gofast import Document, Ranker

    documents = [Document(str(each["pmid"]), each["title"], each["abstract"]) for each in data.citations()]
    rankers = [Ranker.load(shared(MESH)) for _ in range(REPEATS)]
    for run in clock:
        for _ in rankers[run].stream(documents, explain=explain, threads=1):
            pass
        rankers[run] = None


def speed():
    note = f"All of MeSH on the 1970s set, from texts to ranked codes. OGER only matches, on {oger.SAMPLE:,} of them."
    table, count = Table("Ranking MeSH with no training", note, per="abstract"), len(data.citations())
    table.add("gofast", measure(ours, False, repeats=REPEATS, seconds=4), items=count)
    table.add("gofast, with evidence", measure(ours, True, repeats=1), items=count)
    table.add_peer("OGER", oger.time_on_mesh(), items=oger.SAMPLE, target=5)
    return table


def start_up():
    abstract = data.made("data/one-abstract.txt", lambda path: path.write_text(data.text(data.citations()[0])))
    note = "The whole command, once the vocabulary is compiled. The target is three times the imports at most."
    table = Table("One abstract from the command line", note, chart=False)
    for command, name, vocabulary in (("suggest", "MeSH", MESH), ("suggest", "GO", GO), ("match", "MeSH", MESH)):
        words = gofast_command(command, abstract, "--vocabulary", shared(vocabulary), "--quiet")
        measure_command(words, repeats=1)
        table.add(f"gofast {command}, {name}", measure_command(words, repeats=3))
    table.add(
        "import numpy, scipy.sparse",
        measure_command([sys.executable, "-c", "import numpy, scipy.sparse"]),
        target=1 / 3,
    )
    return table


def systems(path):
    from gofast.lexical import MATCHERS, FusionSettings, Ranker, RankerSettings

    yield "gofast", Ranker.load(path)
    yield "gofast, without cues", Ranker.load(path, RankerSettings(cues=False))
    yield "The paper's fusion, with synonyms", Ranker.load(path, "paper-fusion")
    yield (
        "The same with exact matching",
        Ranker.load(path, FusionSettings(matching=MATCHERS["exact"], noun_phrases=False)),
    )


def judge(scores, documents):
    from gofast.evaluation import Judged

    return Judged.of(scores, [document.codes for document in documents])


def figures(judged):
    ranking = judged.ranking([1, 15])
    return {name: float(ranking[name].mean()) for name in ("MAP@15", "P@1", "R@15")} | {
        "Micro-F1": judged.counts().micro()["f1"]
    }


def mesh_accuracy():
    import numpy as np

    from gofast.vocabulary.mesh import CHECK_TAGS

    table = Table("MeSH with no training", "The standard test split. The target is a MAP@15 of 0.25.", chart=False)
    documents = mesh_documents("test")
    for name, ranker in systems(shared(MESH)):
        judged = judge(ranker.score(documents, 21, threads=1), documents)
        topics = judged.only(np.array([code not in CHECK_TAGS for code in judged.scores.codes]))
        table.add(name, figures=figures(judged) | {"MAP@15 without check tags": figures(topics)["MAP@15"]})
    return table


def go_accuracy():
    import numpy as np

    from gofast import Vocabulary
    from gofast.scores import Scores

    go = Vocabulary.load(shared(GO))
    documents = go_documents(go, "test")
    note = (
        f"{len(documents)} abstracts, with experimental evidence and without protein binding. The target is a MAP@15 "
        "of 0.14. With so few, the standard error is about 0.02. They concern the same 64 genes as the tuning ones."
    )
    table = Table("GO with no training", note, chart=False)
    for name, ranker in systems(shared(GO)):
        scores = ranker.score(documents, 16, threads=1)
        scores = scores.keep(np.array(scores.codes)[scores.columns] != PROTEIN_BINDING).top(15)
        table.add(name, figures=figures(judge(scores, documents)))
    commonest = Counter(code for document in go_documents(go, "tuning") for code in document.codes).most_common(15)
    rows, columns = np.divmod(np.arange(15 * len(documents)), 15)
    codes = [code for code, _ in commonest]
    always = Scores.from_entries(codes, len(documents), rows, columns, -1.0 * columns, columns < 2)
    table.add("Always the commonest codes", figures=figures(judge(always, documents)))
    return table


def run():
    yield start_up()
    yield speed()
    yield mesh_accuracy()
    yield go_accuracy()
