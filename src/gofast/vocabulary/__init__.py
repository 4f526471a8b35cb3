"""Codes, their synonyms and their hierarchy."""

from gofast.vocabulary.term import Synonym, Term
from gofast.vocabulary.vocabulary import Vocabulary

__all__ = ["Synonym", "Term", "Vocabulary"]
