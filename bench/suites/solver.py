"""Exact solvers.

The 1970s set is 14,832 MEDLINE abstracts with the 4,459 MeSH headings that are on five or more, in `atc` weights. All
solve for hinge loss with the same C, and prune nothing; slow ones take an even sample of the codes. `train_svms` has a
tolerance of 0.001. LIBLINEAR, which is also scikit-learn's `LinearSVC`, and PECOS flat keep their 0.1, which favours
them. SVM Light's time is its own report, without reading its file. **Objective** is over gofast's: lower is better.
"""

from pathlib import Path

from bench import Table, solvers


def run():
    comparison = solvers.SolverTable(Table("Solving the 1970s set", per="code"), "1970s")
    if "avx512bw" in Path("/proc/cpuinfo").read_text():
        comparison.add("gofast, AVX2 only", solvers.gofast_with_avx2, None)
    comparison.add("gofast, two threads", solvers.gofast, None, 2)
    comparison.add_linear_peers(120)
    comparison.add("SVM Light", solvers.svm_learn, 24)
    yield comparison.table
