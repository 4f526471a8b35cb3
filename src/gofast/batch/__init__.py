"""Solving many codes in blocks: on threads, on a Dask cluster or in shards, with finished blocks kept."""

from gofast.batch.checkpoints import clear_checkpoints
from gofast.batch.solving import solve_codes

__all__ = ["clear_checkpoints", "solve_codes"]
