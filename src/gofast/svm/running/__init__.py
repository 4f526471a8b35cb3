"""Solving many codes in blocks: on threads, on a Dask cluster or in shards, with finished blocks kept."""

from gofast.svm.running.blocks import Job
from gofast.svm.running.checkpoints import checkpoints_of, clear_checkpoints
from gofast.svm.running.cluster import connect
from gofast.svm.running.solving import Resources, solve_codes

__all__ = ["Job", "Resources", "checkpoints_of", "clear_checkpoints", "connect", "solve_codes"]
