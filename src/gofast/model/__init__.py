"""Training from documents, and the model file. The names are imported on first use, so that options cost nothing."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from gofast.model.model import Model

__all__ = ["Model"]


def __getattr__(name: str) -> object:
    if name != "Model":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from gofast.model.model import Model

    return Model
