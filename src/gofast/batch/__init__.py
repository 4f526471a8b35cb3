"""Solving many codes in blocks: on threads, on a Dask cluster or in shards, with finished blocks kept."""

from gofast.batch.checkpoints import checkpoints_of, clear_checkpoints
from gofast.batch.cluster import connect
from gofast.batch.solving import solve_codes

__all__ = ["checkpoints_of", "clear_checkpoints", "connect", "solve_codes"]
