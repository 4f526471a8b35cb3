"""Writes the ranker's shipped weights, from the tuning sets alone: python -m bench.tune_ranker

The general weights are fitted to both vocabularies at once, without their hierarchies, and their threshold to
MeSH's topics. Those for MeSH and for GO start from them.
"""

import msgspec
from msgspec.structs import replace

from bench import shared
from bench.ranker_sets import GO, MESH, go_documents, mesh_documents
from gofast import Document, Vocabulary
from gofast.lexical import RankerSettings
from gofast.lexical.ranker.fitting import Examples, calibrate, fit_factors
from gofast.lexical.ranker.learned_ranker import SHIPPED_WEIGHTS
from gofast.lexical.ranker.tuning import with_codes_among
from gofast.vocabulary import Term

LOOSE, STIFF = 0.3, 3.0  # How hard factors are held to their start: with 500 documents, and with 133.


def flat(vocabulary: Vocabulary, documents: list[Document]) -> Examples:
    """The examples that a mere list of names and synonyms would give, under other codes and with no check tags."""
    terms = (Term(f"_{code}", term.name, term.synonyms) for code, term in vocabulary.suggestible.items())
    topics = with_codes_among(documents, vocabulary.keys() - vocabulary.check_tags)
    renamed = [replace(document, codes=tuple(f"_{code}" for code in document.codes)) for document in topics]
    return Examples.of(Vocabulary(terms), renamed, RankerSettings())


def main() -> None:
    mesh, go = Vocabulary.load(shared(MESH)), Vocabulary.load(shared(GO))
    sets = {"mesh": (mesh, mesh_documents("tuning")), "go": (go, go_documents(go, "tuning"))}
    both = [flat(*each) for each in sets.values()]
    names = [name for name, values in both[0].values.items() if values.any() and name != "synonyms"]
    general = fit_factors(both, dict.fromkeys(names, 0.0), LOOSE)
    profiles = {"general": calibrate(both[:1], general)}
    for (name, each), stiffness in zip(sets.items(), (LOOSE, STIFF), strict=True):
        examples = Examples.of(*each, RankerSettings())
        start = {name: general.get(name, 0.0) for name, values in examples.values.items() if values.any()}
        profiles[name] = calibrate([examples], fit_factors([examples], start, stiffness))
    SHIPPED_WEIGHTS.write_bytes(msgspec.json.format(msgspec.json.encode(profiles)) + b"\n")


if __name__ == "__main__":
    main()
