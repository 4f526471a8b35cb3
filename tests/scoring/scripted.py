"""A scorer whose answers are spelled out in each text, and a small hierarchy for it."""

import numpy as np

from gofast.core.scorer import Scorer
from gofast.core.scores import Scores
from gofast.vocabulary import Term, Vocabulary

# root has a and b; a has a1 and a2; a1 has a11; ab is under both a and b. x is a hierarchy of its own.
PARENTS = {"root": "", "a": "root", "b": "root", "a1": "a", "a2": "a", "a11": "a1", "ab": "a b", "x": "", "x1": "x"}
VOCABULARY = Vocabulary(
    Term(
        code,
        f"name of {code}",
        parents=tuple(parents.split()),
        hierarchies=("x" if code[0] == "x" else "root",),
        subsets=("tiny",) if code in ("root", "a", "b") else (),
        alternative_ids=("old",) if code == "a2" else (),
    )
    for code, parents in PARENTS.items()
)


class Scripted(Scorer):
    """The text `a:0.9 b:0.2` gets those scores. A code is assigned from 0.5."""

    vocabulary = VOCABULARY
    codes = tuple(reversed(PARENTS))[:-1]
    names = tuple(map(VOCABULARY.name, codes))

    def score(self, documents, top=10, *, explain=False, threads=None):
        words = [(row, *word.split(":")) for row, d in enumerate(documents) for word in d.text.split() if ":" in word]
        rows = np.array([row for row, _, _ in words], int)
        columns = np.array([self.codes.index(code) for _, code, _ in words], int)
        values = np.array([float(score) for *_, score in words])
        details = {"why": np.array([f"saw {code}" for _, code, _ in words], object)} if explain else {}
        scores = Scores.from_entries(self.codes, len(documents), rows, columns, values, values >= 0.5, details)
        return scores.keep((scores.ranks <= top) | scores.assigned)
