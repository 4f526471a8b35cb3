"""Solving larger sets (synthetic).

The citations are synthetic: `bench/synthetic.py` makes them with the word and label statistics of the 1970s set. The
settings are those of [Solving](#solving).
"""

from bench.solvers import SolverTable


def exact_peers(n_documents, our_codes, their_codes, target):
    name, title = f"synthetic-{n_documents}", f"Solving {n_documents:,} synthetic citations"
    comparison = SolverTable(name, title, "The codes that are on five or more.", our_codes)
    comparison.add_linear_peers(their_codes, target)
    return comparison.table


def run():
    yield exact_peers(10_000, 1080, 72, target=None)
    yield exact_peers(100_000, 520, 8, target=20)
