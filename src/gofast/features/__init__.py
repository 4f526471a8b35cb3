"""From text to weighted features."""

from gofast.features.stop_words import STOP_WORDS
from gofast.features.vectorizer import Vectorizer
from gofast.features.weighting import check_scheme, document_frequency, inverse_document_frequency, weight

__all__ = ["STOP_WORDS", "Vectorizer", "check_scheme", "document_frequency", "inverse_document_frequency", "weight"]
