"""Assign Gene Ontology, MeSH or any other codes to scientific literature.

Each public name is imported on first use, so that `import gofast` costs nothing.
"""

__version__ = "0.1.0"

_HOMES = {
    "Document": "corpus",
    "GofastError": "errors",
    "InputError": "errors",
    "Matcher": "lexical",
    "Model": "model",
    "Ranker": "lexical",
    "Vectorizer": "features",
    "Vocabulary": "vocabulary",
    "evaluate": "evaluation",
    "read_documents": "corpus",
    "train_svms": "svm",
    "weight": "features",
    "write_suggestions": "output.suggestions",
}


def __getattr__(name: str) -> object:
    from importlib import import_module

    if name not in _HOMES:
        raise AttributeError(f"module 'gofast' has no attribute {name!r}")
    return getattr(import_module(f"gofast.{_HOMES[name]}"), name)
