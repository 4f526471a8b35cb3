"""OGER, the peer of the matcher and the ranker. The contenders here run in its environment."""

from pathlib import Path

from bench import Environment, data, measure
from bench.measuring import Measurement
from bench.ranker_sets import MESH

MATCHERS = Environment("matchers", ("oger==1.5", "ahocorasick-rs"))
SAMPLE = 3000  # Abstracts.


def term_list(vocabulary_file: str) -> Path:
    """Every name and synonym of the live terms, in OGER's four columns. OGER keeps its index beside the file."""

    def write(path: Path) -> None:
        from gofast import Vocabulary

        with path.open("w") as file:
            for term in Vocabulary.load(data.shared(vocabulary_file)).values():
                for text in () if term.obsolete else (term.name, *(synonym.text for synonym in term.synonyms)):
                    print(term.code, text.replace("\\", " "), "term", term.code, sep="\t", file=file)

    return data.made(f"oger/{Path(vocabulary_file).stem}.terms", write)


def recognizer(terms: str, normalize: str):
    from oger.ctrl.parameters import ERParams
    from oger.er.entity_recognition import EntityRecognizer

    return EntityRecognizer(ERParams(path=terms, field_format="4", normalize=normalize))


def match_abstracts(clock, terms):
    oger = recognizer(terms, "lowercase")
    texts = [data.text(citation) for citation in data.citations()]
    texts = texts[:: len(texts) // SAMPLE][:SAMPLE]
    for _ in clock:
        for text in texts:
            list(oger.recognize_entities(text))


def time_on_mesh() -> Measurement:
    return measure(match_abstracts, term_list(MESH), environment=MATCHERS, repeats=3, seconds=4)


def find_mentions(clock, terms, texts):
    """With `stem-porter` and `remove_submatches`, a line at a time."""
    from types import SimpleNamespace

    from oger.post.submatches import remove_submatches

    oger, mentions = recognizer(terms, "lowercase stem-porter"), []
    for number, text in enumerate(texts):
        offset = 0
        for line in text.splitlines(keepends=True):
            found = sorted((start, end, entry[3]) for (start, end), entry in oger.recognize_entities(line))
            sentence = SimpleNamespace(entities=[SimpleNamespace(start=a, end=b, code=code) for a, b, code in found])
            remove_submatches(SimpleNamespace(get_subelements=lambda _, only=sentence: [only]))
            mentions += [(number, offset + e.start, offset + e.end, e.code) for e in sentence.entities]
            offset += len(line)
    return {"mentions": mentions}
