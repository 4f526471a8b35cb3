"""Solving.

The 1970s set is 14,832 MEDLINE abstracts with the 4,459 MeSH headings that are on five or more, in `atc` weights.
"""

from bench.solvers import SETTINGS, SolverTable

__doc__ += f"\n{SETTINGS}"


def run():
    note = "SVM Light's time is its own report, which leaves out reading its file."
    everything = SolverTable("1970s", "Solving all 4,459 codes", note, seconds=5)
    everything.add_avx2()
    everything.add_linear_peers(120, target=50)
    everything.add_svm_light(24, target=150)
    everything.add_prototype(everything.total, target=0.8)
    yield everything.table

    commonest = SolverTable("commonest", "Solving the 100 commonest codes", "The 1970s set.")
    commonest.add_avx2()
    commonest.add_linear_peers(40, target=12)
    commonest.add_prototype(commonest.total, target=0.8)
    yield commonest.table
