"""The features of an entry that need no text: how close it is to its code's name, and where that code stands."""

import numpy as np
from numpy.typing import NDArray

from gofast.core.sparse import Rows
from gofast.features.weighting import document_frequency
from gofast.lexical.cues import COMMON_CODES
from gofast.lexical.matcher.entries import CUE, INEXACT, Entries
from gofast.lexical.matcher.term_variants import Variant
from gofast.lexical.ranker.vector_space import VectorSpace
from gofast.vocabulary import Vocabulary

MOST_HIERARCHIES = 30  # A vocabulary with more has many small trees, which are too many to weigh one by one.


def entry_features(
    vocabulary: Vocabulary, entries: Entries, lengths: NDArray[np.int32], space: VectorSpace
) -> dict[str, NDArray[np.float32]]:
    """By name, each feature's value for every entry. Their weighted sum is the entry's prior."""
    terms, check_tags, children = entries.terms, vocabulary.check_tags, vocabulary.children
    of_codes = {
        "children": np.log1p([len(children.get(term.code, ())) for term in terms]),
        "parents": np.log1p([len(term.parents) for term in terms]),
        "synonyms": np.log1p([len(term.synonyms) for term in terms]),
        "level": np.log1p([vocabulary.level(term.code) or 0 for term in terms]),
        "name_words": np.log1p([term.name.count(" ") for term in terms]),
        "check_tag": [term.code in check_tags for term in terms],
        "common_code": [term.code in COMMON_CODES for term in terms],
        "regulation": [term.name.startswith("regulation of ") for term in terms],
    }
    for name in vocabulary.hierarchies if len(vocabulary.hierarchies) <= MOST_HIERARCHIES else ():
        of_codes[f"in {name}"] = [name in term.hierarchies and 1 / len(term.hierarchies) for term in terms]

    # A stem's rarity is 1 if only one entry has it, and an entry's rarity is that of its rarest stem.
    rarity = 1 - np.log(np.maximum(document_frequency(space.vectors), 1), dtype=np.float32) / 10
    rarest = np.zeros(space.vectors.height, np.float32)
    np.maximum.at(rarest, space.vectors.entry_rows, rarity[space.vectors.columns])
    of_entries = {
        "name": entries.sources == 0,
        "inexact": (entries.sources >= INEXACT) & (entries.sources != CUE),
        "cue": entries.sources == CUE,
        "shortened": entries.variants == Variant.SHORTENED,
        "reordered": entries.variants == Variant.REORDERED,
        "words": np.log(np.maximum(lengths, 1)),
        "one_word": lengths == 1,
        "rarity": rarest[space.vector_of],
        "one_word_rarity": rarest[space.vector_of] * (lengths == 1),
    }
    for code in sorted(check_tags):  # Cues for Humans are nearly always right; those for Adult, half the time.
        cued = [term.code == code for term in terms]
        if (cues := of_entries["cue"] & np.array(cued)[entries.columns]).any():
            of_entries[f"cue for {code}"] = cues
    return {name: np.asarray(values, np.float32)[entries.columns] for name, values in of_codes.items()} | {
        name: values.astype(np.float32) for name, values in of_entries.items()
    }


def similarity_boosts(features: dict[str, NDArray[np.float32]]) -> NDArray[np.float32]:
    """A factor on each entry's similarity, which brings the likelier codes among the candidates."""
    favour = (1 + 0.5 * features["common_code"]) * np.exp(0.03 * features["children"])
    return favour * (1 - 0.15 * features["inexact"]) * (1 - features["cue"])


def parents_of(entries: Entries) -> Rows:
    """A codes-by-codes matrix whose rows hold each code's parents."""
    numbers = {term.code: column for column, term in enumerate(entries.terms)}
    parents = [sorted({numbers[code] for code in term.parents if code in numbers}) for term in entries.terms]
    return Rows.of_lists(parents, len(parents))
