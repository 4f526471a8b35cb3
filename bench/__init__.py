"""gofast's benchmarks. Peers import this package in their own environments, so it needs only the standard library."""

from bench.data import WORK, shared
from bench.measuring import Clock, Measurement, gofast_command, measure, measure_command
from bench.peers import PEERS, Environment, svm_light
from bench.table import Table

__all__ = [
    "PEERS",
    "WORK",
    "Clock",
    "Environment",
    "Measurement",
    "Table",
    "gofast_command",
    "measure",
    "measure_command",
    "shared",
    "svm_light",
]
