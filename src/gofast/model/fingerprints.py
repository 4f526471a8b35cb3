"""Recognising a training document again, without keeping its text."""

from collections.abc import Sequence
from hashlib import blake2b

import numpy as np
from numpy.typing import NDArray

from gofast.corpus.document import Document
from gofast.corpus.matrix_row import MatrixRow


def fingerprint(document: Document) -> bytes:
    """Two 64-bit digests: of the text, and of the id with the text's opening, which outlives an edited abstract.

    The id alone would not do: two files may each number their documents from 1.
    """
    text = document.text.replace("\n", " ")
    # The rows of a matrix often start alike, and are never edited.
    opening = text if isinstance(document, MatrixRow) else f"{document.id} {text[:32].casefold()}"
    return b"".join(blake2b(part.encode(errors="replace"), digest_size=8).digest() for part in (text, opening))


def are_among(documents: Sequence[Document], known: NDArray[np.uint64]) -> NDArray[np.bool_]:
    """Which documents have either digest in the sorted array."""
    digests = np.frombuffer(b"".join(map(fingerprint, documents)), "<u8").reshape(-1, 2)
    return np.any(np.searchsorted(known, digests, "right") > np.searchsorted(known, digests, "left"), axis=1)
