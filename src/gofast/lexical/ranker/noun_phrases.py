"""A text's noun phrases: runs of adjectives and nouns, alone or joined by "of" or "with" (Ruch, section 3.4)."""

import re
from collections.abc import Callable
from functools import cache
from itertools import pairwise

from gofast.core.errors import GofastError

_TOKEN = re.compile(r"\w+(?:[-'’]\w+)*|[^\w\s]|\n")
_RUN = re.compile(r"[AN]+")
_CLASSES = {"JJ": "A", "NN": "N", "FW": "N", "CD": "N"}


def noun_phrases(text: str) -> set[tuple[int, int]]:
    """The spans of the phrases."""
    tokens = list(_TOKEN.finditer(text))
    tagged = _tagger()([token[0] for token in tokens])
    classes = "".join(_CLASSES.get(tag[:2], "-") if word[0].isalnum() else "-" for word, tag in tagged)
    runs = [(run.start(), run.start() + run[0].rfind("N") + 1) for run in _RUN.finditer(classes) if "N" in run[0]]
    phrases = list(runs)
    for (first, middle), (second, end) in pairwise(runs):
        if [token[0].lower() for token in tokens[middle:second]] in (["of"], ["of", "the"], ["with"]):
            phrases.append((first, end))
    return {(tokens[first].start(), tokens[end - 1].end()) for first, end in phrases}


@cache
def _tagger() -> Callable[[list[str]], list[list[str]]]:
    try:
        from textblob.en import parser
    except ImportError:
        raise GofastError("noun phrases need a tagger: pip install 'gofast[phrases]'") from None
    parser.find_tags(["ready"])  # Its lexicon loads on first use, which is not safe from several threads.
    return parser.find_tags
