"""The one failure that ends a suite and lets the others run."""


class BenchError(Exception):
    """Data is missing, a peer did not install, or a contender failed."""
