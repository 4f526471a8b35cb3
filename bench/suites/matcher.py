"""Matching terms.

`Matcher.find_all` with its default edits and variants, on one thread. Each run starts with a newly loaded matcher,
which has seen no word yet. No contender's time includes building or loading its index.
"""

from bench import Table, data, measure, oger, shared
from bench.ranker_sets import GO, MESH

GENE_EXPRESSION = "GO:0010467"
REPEATS = 5


def abstracts():
    return [data.text(citation) for citation in data.citations()]


def ours(clock, texts=None):
    from gofast import Matcher

    matchers = [Matcher.load(shared(MESH)) for _ in range(REPEATS)]
    texts = [texts[0] * texts[1]] if texts else abstracts()
    for run in clock:
        count = sum(map(len, matchers[run].find_all(texts, threads=1)))
        matchers[run] = None
    return {"Matches": count}


def prose(clock, size):
    return ours(clock, (" ".join(abstracts())[:size], 1))


def aho_corasick(clock, terms):
    from pathlib import Path

    from ahocorasick_rs import AhoCorasick, MatchKind

    strings = sorted({line.split("\t")[1].lower() for line in Path(terms).read_text().splitlines()})
    automaton, texts = AhoCorasick(strings, matchkind=MatchKind.LeftmostLongest), abstracts()
    for _ in clock:
        count = sum(map(len, [automaton.find_matches_as_indexes(text.lower()) for text in texts]))
    return {"Matches": count}


def speed():
    note = (
        "All MeSH names and entry terms, on the 1970s set. ahocorasick-rs finds the longest exact substrings, even "
        f"inside words. OGER only lower-cases, which is its fastest setting, and gets {oger.SAMPLE:,} abstracts."
    )
    table, count = Table("Matching MeSH", note, per="abstract"), len(abstracts())
    measure(compile_once, repeats=1)
    table.add("gofast", measure(ours, repeats=REPEATS), items=count)
    exact = measure(aho_corasick, oger.term_list(MESH), environment=oger.MATCHERS)
    table.add_peer("ahocorasick-rs", exact, items=count, target=1)
    table.add_peer("OGER", oger.time_on_mesh(), items=oger.SAMPLE, target=20)
    return table


def compile_once(clock):
    from gofast import Matcher

    Matcher.load(shared(MESH))


def linearity():
    table = Table("Matching one long text", "Against all of MeSH.", per="MB", chart=False)
    for megabytes in (1, 10):
        table.add(f"{megabytes} MB of abstracts", measure(prose, megabytes * 10**6, repeats=2), items=megabytes)
    table.add("`cell` a million times", measure(ours, ("cell ", 10**6), repeats=2), items=5)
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

    note = (
        "CRAFT's 30 test articles, without gene expression and molecular functions. A mention is right if its span "
        "and its code are. The target is an F1 of 0.05 above OGER's."
    )
    table = Table("GO mentions in CRAFT", note, chart=False)
    for name in ("default", "exact", "paper"):
        found = Matcher.load(shared(GO), name).find_all(texts, threads=1)
        mentions = ((i, m.start, m.end, m.code) for i, matches in enumerate(found) for m in matches)
        table.add(f"gofast, {name}", figures=figures(mentions))
    theirs = measure(oger.find_mentions, oger.term_list(GO), texts, environment=oger.MATCHERS)
    table.add_peer("OGER, with stems and without submatches", figures=figures(theirs.figures["mentions"]))
    return table


def run():
    yield speed()
    yield linearity()
    yield accuracy()
