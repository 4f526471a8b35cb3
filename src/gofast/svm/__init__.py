"""One exact linear SVM for each code, with SVM Light's problem and defaults."""

from gofast.svm.linear import LinearModels
from gofast.svm.solver import Solved, Solver, SolverSettings, train_svms, warn_of_limit

__all__ = ["LinearModels", "Solved", "Solver", "SolverSettings", "train_svms", "warn_of_limit"]
