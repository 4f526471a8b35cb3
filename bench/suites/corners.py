"""Solving other kinds of data.

The settings are those of [Solving](#solving). All but the full articles are made from the 1970s set. With ten dense
features, a rare code's best weights are all zero, so every negative lies on the margin. Thousands of them can then be
inside it by less than the tolerance, which shows in gofast's objective.
"""

from bench.solvers import SolverTable

# The workload, its title and note, how many codes gofast and the peers solve, and the target.
CORNERS = [
    ("titles", "titles only", "The titles alone.", 1080, 72, 10),
    ("articles", "full articles", "CRAFT's articles, with the GO terms that they mention as codes.", None, 128, 10),
    ("near-duplicates", "near-duplicates", "Ten copies of each row, each less a tenth of its words.", 136, 8, 10),
    ("200-documents", "200 documents", "The first 200 citations.", None, 200, 10),
    ("embeddings", "dense embeddings", "The leading singular vectors, in rows of unit length.", 264, 8, 10),
    ("balanced", "one balanced problem", "The heading that is nearest to being on half the rows.", 1, 1, 2),
    ("uneven", "uneven row norms", "Each row is scaled by a log-normal factor, with σ = 1.", 264, 24, 2),
    ("ten-features", "ten dense features", "The leading singular vectors, in rows of unit length.", 264, 72, 2),
]


def run():
    for name, title, note, our_codes, their_codes, target in CORNERS:
        comparison = SolverTable(name, f"Solving {title}", note, our_codes, seconds=0.5)
        comparison.add_linear_peers(their_codes, target)
        yield comparison.table
