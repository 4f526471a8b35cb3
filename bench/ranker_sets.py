"""The sets that the ranker is tuned and tested on. They share no document."""

from __future__ import annotations

import random
from typing import TYPE_CHECKING, Literal

from bench import data

if TYPE_CHECKING:
    from gofast import Document, Vocabulary

MESH, GO = "data/mesh/descriptors.tsv.gz", "data/go/go-basic.obo.gz"
PROTEIN_BINDING = "GO:0005515"

Part = Literal["tuning", "test"]


def mesh_documents(part: Part) -> list[Document]:
    """500 training citations of the 1970s set, or its standard test split."""
    from gofast import Document

    citations = data.citations("test" if part == "test" else "train")
    if part == "tuning":
        random.Random(0).shuffle(citations)
        citations = citations[:500]
    return [
        Document(str(each["pmid"]), each["title"], each["abstract"], codes=tuple(data.headings(each)))
        for each in citations
    ]


def go_documents(vocabulary: Vocabulary, part: Part) -> list[Document]:
    """The abstracts with experimental annotations other than protein binding. Even PMIDs are for tuning."""
    from msgspec.structs import replace

    from gofast import read_annotations, read_documents
    from gofast.corpus.labelled import labelled

    annotations = read_annotations([data.shared("data/go/annotations.gaf.gz")])
    documents = (
        replace(document, codes=tuple(code for code in document.codes if code != PROTEIN_BINDING))
        for document in labelled(read_documents(data.shared("data/go/citations.jsonl.gz")), annotations, vocabulary)
    )
    return [document for document in documents if document.codes and int(document.id) % 2 == (part == "test")]
