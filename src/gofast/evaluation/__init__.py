"""How well suggestions agree with known labels."""

from gofast.evaluation.metrics import Counts, Judged

__all__ = ["Counts", "Judged"]
