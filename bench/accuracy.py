"""Measures of ranked codes, so that gofast and its peers are judged by the same few lines."""

from collections.abc import Collection, Sequence
from statistics import fmean

Ranked = Sequence[Sequence[str]]  # Each document's codes, best first.
Labels = Sequence[Collection[str]]


def codes_of(suggestions: list[list], assigned_only: bool = False) -> Ranked:
    return [[each.code for each in own if each.assigned or not assigned_only] for own in suggestions]


def precision(ranked: Ranked, labels: Labels, k: int) -> float:
    return fmean(len(set(own[:k]) & set(gold)) / k for own, gold in zip(ranked, labels, strict=True))


def mean_average_precision(ranked: Ranked, labels: Labels, k: int = 15) -> float:
    """As trec_eval's map_cut, over the documents that have a label."""
    averages = []
    for own, gold in zip(ranked, labels, strict=True):
        if gold:
            ranks = [rank for rank, code in enumerate(own[:k], 1) if code in gold]
            averages.append(sum(hits / rank for hits, rank in enumerate(ranks, 1)) / len(gold))
    return fmean(averages)


def micro_f1(assigned: Ranked, labels: Labels) -> float:
    right = sum(len(set(own) & set(gold)) for own, gold in zip(assigned, labels, strict=True))
    return 2 * right / (sum(map(len, assigned)) + sum(map(len, labels)))
