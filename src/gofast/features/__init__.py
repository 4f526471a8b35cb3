"""From text to weighted features."""

from gofast.features.vectorizer import STOP_WORDS, Vectorizer
from gofast.features.weighting import check_scheme, document_frequency, inverse_document_frequency, weight

__all__ = ["STOP_WORDS", "Vectorizer", "check_scheme", "document_frequency", "inverse_document_frequency", "weight"]
