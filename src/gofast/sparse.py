"""Where the pickles that 0.1.0 made of a `LinearSVM` or of `LinearModels` look for the class of their weights."""

from gofast.core.sparse import Rows

__all__ = ["Rows"]
