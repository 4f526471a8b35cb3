"""How well suggestions agree with known labels."""

from gofast.evaluation.metrics import Counts, Judged
from gofast.evaluation.protocols import cross_validate, evaluate, evaluate_by_date, evaluate_file
from gofast.evaluation.report import Measures, Report

__all__ = ["Counts", "Judged", "Measures", "Report", "cross_validate", "evaluate", "evaluate_by_date", "evaluate_file"]
