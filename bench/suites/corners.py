"""Other shapes of data.

Time per code, beside the faster of LIBLINEAR and PECOS flat, as [above](#exact-solvers); the objective is that peer's.
The solver was not tuned on Ohsumed. The rows after CRAFT's are made from the 1970s set. With ten dense features, a rare
code's negatives all lie on the margin, and thousands can be inside it by less than gofast's tolerance.
"""

from bench import Table
from bench.solvers import PEERS_TOLERANCE, SolverTable
from bench.workloads import load

# The title, the workload, how many codes gofast and the peers solve (None is all), and the peers' tolerance.
CORNERS = [
    ("Ohsumed", "ohsumed", None, None, PEERS_TOLERANCE),
    ("Bibtex", "bibtex", None, None, PEERS_TOLERANCE),
    ("Delicious", "delicious", None, 120, PEERS_TOLERANCE),
    ("Delicious, peers at 0.001", "delicious", None, 24, 0.001),
    ("CRAFT's full articles", "articles", None, None, PEERS_TOLERANCE),
    ("The 100 commonest codes", "commonest", None, 40, PEERS_TOLERANCE),
    ("One balanced code", "balanced", None, None, PEERS_TOLERANCE),
    ("200 documents", "200-documents", None, None, PEERS_TOLERANCE),
    ("Titles only", "titles", 1080, 72, PEERS_TOLERANCE),
    ("With character 5-grams", "five-grams", None, 24, PEERS_TOLERANCE),
    ("Ten near-duplicates of each row", "near-duplicates", 136, 8, PEERS_TOLERANCE),
    ("Log-normal row norms", "uneven", 264, 24, PEERS_TOLERANCE),
    ("384 dense features", "embeddings", 264, 8, PEERS_TOLERANCE),
    ("Ten dense features", "ten-features", 264, 72, PEERS_TOLERANCE),
]
CHARTED = {"Ohsumed", "Bibtex", "Delicious", "One balanced code"}


def run():
    for title, name, our_codes, their_codes, tolerance in CORNERS:
        comparison = SolverTable(Table(title, per="code", chart=title in CHARTED, brief=True), name, our_codes)
        comparison.add_linear_peers(their_codes, tolerance)
        X = load(name).X
        comparison.table.rows[0].measurement.figures = {"Rows": X.shape[0], "Entries a row": round(X.nnz / X.shape[0])}
        yield comparison.table
