"""From papers to genes."""

from gofast.genes.ranking import rank_genes

__all__ = ["rank_genes"]
