import json
import random

import pytest

from gofast import Document, Vocabulary
from gofast.vocabulary import Term

TOPICS = {
    "T:1": "apoptosis caspase cleavage bax death",
    "T:2": "spindle kinetochore anaphase chromosome segregation",
    "T:3": "ribosome codon elongation transfer peptide",
    "T:4": "insulin glucose pancreas islet secretion",
    "T:5": "axon synapse dendrite neuron vesicle",
}


@pytest.fixture(scope="session")
def documents():
    """Generated papers: a few words of each of one or two topics, among filler."""
    draw = random.Random(0)

    def paper(number):
        codes = sorted(draw.sample(sorted(TOPICS), draw.choice([1, 2])))
        words = [word for code in codes for word in draw.sample(TOPICS[code].split(), 2)]
        words += [f"filler{draw.randrange(400)}x" for _ in range(20)] + draw.sample(
            " ".join(TOPICS.values()).split(), 1
        )
        draw.shuffle(words)
        return Document(str(number), " ".join(words[:6]), " ".join(words[6:]), codes=tuple(codes), pmid=str(number))

    return [paper(number) for number in range(1, 601)]


@pytest.fixture(scope="session")
def vocabulary():
    terms = [Term(code, words.split()[0], hierarchies=("AB"[code > "T:3"],)) for code, words in TOPICS.items()]
    return Vocabulary(terms, "2020-01-01")


@pytest.fixture
def corpus(documents, tmp_path):
    path = tmp_path / "papers.jsonl"
    records = ({"id": d.id, "title": d.title, "abstract": d.abstract, "codes": d.codes} for d in documents)
    path.write_text("".join(json.dumps(record) + "\n" for record in records))
    return path
