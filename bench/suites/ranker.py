"""Ranking with no training.

The weights were fitted on 500 training citations and on half of the GO abstracts, and the cues were written after
seeing errors on the 1970s set. MeSH is its test part. GO is the other 135 abstracts, which concern the same 64 genes;
its standard error is about 0.02. OGER only matches terms, on 3,000 abstracts.
"""

from collections import Counter

from bench import Table, accuracy, data, measure, oger, shared
from bench.ranker_sets import GO, MESH, PROTEIN_BINDING, go_documents, mesh_documents

REPEATS = 3


def ours(clock):
    from gofast import Document, Ranker

    documents = [Document(str(each["pmid"]), each["title"], each["abstract"]) for each in data.citations()]
    rankers = [Ranker.load(shared(MESH)) for _ in range(REPEATS)]  # Each run's has seen no word yet.
    for run in clock:
        for _ in rankers[run].stream(documents, threads=1):
            pass
        rankers[run] = None


def speed():
    table = Table("Ranking MeSH with no training", per="abstract")
    table.add("gofast", measure(ours, repeats=REPEATS, seconds=4), items=len(data.citations()))
    table.add_peer("OGER", oger.time_on_mesh(), items=oger.SAMPLE)
    return table


def mean_average_precision(ranker, documents, without=frozenset()):
    found = accuracy.codes_of(ranker.suggest(documents, 15 + len(without)))
    ranked = [[code for code in own if code not in without] for own in found]
    return accuracy.mean_average_precision(ranked, [set(each.codes) - without for each in documents])


def judged():
    from gofast import Ranker, Vocabulary
    from gofast.lexical import MATCHERS, FusionSettings, RankerSettings

    systems = {
        "gofast": "default",
        "gofast, without cues": RankerSettings(cues=False),
        "The paper's fusion, with synonyms": "paper-fusion",
        "The same with exact matching": FusionSettings(matching=MATCHERS["exact"], noun_phrases=False),
    }
    table, go, check_tags = Table("MAP@15"), Vocabulary.load(shared(GO)), Vocabulary.load(shared(MESH)).check_tags
    citations, abstracts = mesh_documents("test"), go_documents(go, "test")
    for name, settings in systems.items():
        of_mesh, of_go = Ranker.load(shared(MESH), settings), Ranker.load(shared(GO), settings)
        figures = {
            "MeSH": mean_average_precision(of_mesh, citations),
            "MeSH without check tags": mean_average_precision(of_mesh, citations, set(check_tags)),
            "GO without protein binding": mean_average_precision(of_go, abstracts, {PROTEIN_BINDING}),
        }
        table.add(name, figures=figures)
    counts = Counter(code for document in go_documents(go, "tuning") for code in document.codes)
    always = [[code for code, _ in counts.most_common(15)]] * len(abstracts)
    figure = accuracy.mean_average_precision(always, [each.codes for each in abstracts])
    table.add("Always the commonest codes", figures={"GO without protein binding": figure})
    return table


def run():
    yield from (judged(), speed())
