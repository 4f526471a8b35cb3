"""Labels that come apart from their documents: GO's and NCBI's annotation files, and tables."""

from gofast.corpus.annotations.genes import Gene
from gofast.corpus.annotations.links import read_links
from gofast.corpus.annotations.merging import Annotations, read_annotations

__all__ = ["Annotations", "Gene", "read_annotations", "read_links"]
