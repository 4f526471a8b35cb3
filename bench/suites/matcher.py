"""Matching terms.

All MeSH names and entry terms in the 1970s set, without the time to build an index. ahocorasick-rs finds exact
substrings, even inside words; OGER only lower-cases, its fastest setting. Accuracy is of spans and codes in CRAFT's
30 test articles, without gene expression and molecular functions.
"""

from bench import Table, data, measure, oger, shared
from bench.ranker_sets import GO, MESH

GENE_EXPRESSION = "GO:0010467"
REPEATS = 5


def abstracts():
    return [data.text(citation) for citation in data.citations()]


def ours(clock):
    from gofast import Matcher

    matchers, texts = [Matcher.load(shared(MESH)) for _ in range(REPEATS)], abstracts()  # Each has seen no word yet.
    for run in clock:
        count = sum(map(len, matchers[run].find_all(texts, threads=1)))
        matchers[run] = None
    return {"Matches": count}


def aho_corasick(clock, terms):
    from pathlib import Path

    from ahocorasick_rs import AhoCorasick, MatchKind

    strings = sorted({line.split("\t")[1].lower() for line in Path(terms).read_text().splitlines()})
    automaton, texts = AhoCorasick(strings, matchkind=MatchKind.LeftmostLongest), abstracts()
    for _ in clock:
        count = sum(map(len, [automaton.find_matches_as_indexes(text.lower()) for text in texts]))
    return {"Matches": count}


def speed():
    from gofast import Matcher

    Matcher.load(shared(MESH))  # Compiling it is no part of the peak.
    table, count = Table("Matching MeSH", per="abstract"), len(abstracts())
    table.add("gofast", measure(ours, repeats=REPEATS), items=count)
    exact = measure(aho_corasick, oger.term_list(MESH), environment=oger.MATCHERS)
    table.add_peer("ahocorasick-rs", exact, items=count)
    table.add_peer("OGER", oger.time_on_mesh(), items=oger.SAMPLE)
    return table


def accuracy():
    from gofast import Matcher, Vocabulary

    go = Vocabulary.load(shared(GO))
    articles = [each for each in data.read_lines(shared("data/go/craft-go.jsonl.gz")) if each["split"] == "test"]
    texts = [article["text"] for article in articles]

    def counted(mentions):
        current = {(*place, go.resolve(code) or code) for *place, code in mentions}
        return {m for m in current if m[3] != GENE_EXPRESSION and go.hierarchy(m[3]) != "molecular_function"}

    known = counted((i, a["start"], a["end"], a["id"]) for i, each in enumerate(articles) for a in each["annotations"])

    def figures(mentions):
        found = counted(mentions)
        right = len(found & known)
        return {
            "Precision": right / len(found),
            "Recall": right / len(known),
            "F1": 2 * right / (len(found) + len(known)),
        }

    table = Table("GO mentions in CRAFT")
    found = Matcher.load(shared(GO)).find_all(texts, threads=1)
    table.add("gofast", figures=figures((i, m.start, m.end, m.code) for i, own in enumerate(found) for m in own))
    theirs = measure(oger.find_mentions, oger.term_list(GO), texts, environment=oger.MATCHERS)
    table.add_peer("OGER, with stems and without submatches", figures=figures(theirs.figures["mentions"]))
    return table


def run():
    yield speed()
    yield accuracy()
