"""Assign Gene Ontology, MeSH or any other codes to scientific literature.

Each public name is imported on first use, so that `import gofast` costs nothing.
"""

__version__ = "0.1.0"

_HOMES = {
    "ConvergenceWarning": "core.errors",
    "Document": "core.document",
    "GofastError": "core.errors",
    "GofastWarning": "core.errors",
    "InputError": "core.errors",
    "LinearModels": "svm",
    "Matcher": "lexical",
    "Model": "model",
    "Progress": "core.progress",
    "Ranker": "lexical",
    "Suggestion": "core.scorer",
    "Term": "vocabulary",
    "Vectorizer": "features",
    "Vocabulary": "vocabulary",
    "evaluate": "evaluation",
    "read_annotations": "corpus.annotations",
    "read_documents": "corpus",
    "train_svms": "svm",
    "weight": "features",
    "write_matrix": "output.matrix",
    "write_suggestions": "output.suggestions",
}

TYPE_CHECKING = False  # Type checkers take this name as true. Importing it from typing would cost milliseconds.
if TYPE_CHECKING:
    from gofast import sklearn as sklearn
    from gofast.core.document import Document as Document
    from gofast.core.errors import ConvergenceWarning as ConvergenceWarning
    from gofast.core.errors import GofastError as GofastError
    from gofast.core.errors import GofastWarning as GofastWarning
    from gofast.core.errors import InputError as InputError
    from gofast.core.progress import Progress as Progress
    from gofast.core.scorer import Suggestion as Suggestion
    from gofast.corpus import read_documents as read_documents
    from gofast.corpus.annotations import read_annotations as read_annotations
    from gofast.evaluation import evaluate as evaluate
    from gofast.features import Vectorizer as Vectorizer
    from gofast.features import weight as weight
    from gofast.lexical import Matcher as Matcher
    from gofast.lexical import Ranker as Ranker
    from gofast.model import Model as Model
    from gofast.output.matrix import write_matrix as write_matrix
    from gofast.output.suggestions import write_suggestions as write_suggestions
    from gofast.svm import LinearModels as LinearModels
    from gofast.svm import train_svms as train_svms
    from gofast.vocabulary import Term as Term
    from gofast.vocabulary import Vocabulary as Vocabulary
else:
    __all__ = list(_HOMES)

    def __getattr__(name: str) -> object:
        from importlib import import_module

        if name == "sklearn":
            return import_module("gofast.sklearn")
        if name not in _HOMES:
            raise AttributeError(f"module 'gofast' has no attribute {name!r}")
        return getattr(import_module(f"gofast.{_HOMES[name]}"), name)

    def __dir__() -> list[str]:
        return sorted({*globals(), *_HOMES})
