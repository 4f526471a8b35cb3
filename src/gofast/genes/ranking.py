"""From the codes of documents to the codes of the genes that they are about.

This is the third phase of Srinivasan and Qiu (2007): a gene is assigned every code that one of its papers is.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from itertools import pairwise
from typing import Literal, NamedTuple

import msgspec

from gofast.core.document import Document, batches
from gofast.core.errors import InputError
from gofast.core.progress import SILENT, Progress
from gofast.core.scorer import DEFAULT_TOP, Scorer
from gofast.corpus.annotations import Gene
from gofast.vocabulary import Vocabulary

# The gene has the code; has a more specific one, which implies it; has a NOT on it or above it; or none of these.
Status = Literal["yes", "implied", "negated", "no"]
_Candidate = tuple[int, float, bool]  # A code's column, its score, and whether it is assigned.


class _Paper(NamedTuple):
    candidates: list[_Candidate]
    rejected: tuple[str, ...]  # By the document's own record.
    retracted: bool
    title: str


class GeneCode(msgspec.Struct, frozen=True):
    code: str
    name: str
    score: float  # That of its best paper.
    assigned: bool
    papers: list[str]  # Best first: those that are assigned the code, or if none is, those that rank it.
    annotated: Status
    evidence: list[str]  # Of the gene's own annotations with this very code.
    retracted: list[str] = []  # Those of the papers that have been retracted.
    title: str = ""  # That of the first paper.


def rank_genes(
    scorer: Scorer,
    documents: Iterable[Document],
    genes: Iterable[Gene],
    top: int | None = None,
    *,
    new_only: bool = False,
    threads: int | None = None,
    progress: Progress = SILENT,
) -> Iterator[tuple[Gene, list[GeneCode]]]:
    """Yield each gene that has a paper among the documents, with its best `top` codes.

    By default those are the best ten and every other assigned one. `new_only` leaves out what the gene's annotations
    already state, imply or deny. A paper never supports a code that the gene's `decisions` reject for it. Raises
    InputError if no document is linked to a gene.
    """
    if top is not None and top < 1:
        raise InputError(f"top must be 1 or more; got {top}")
    genes = [gene for gene in genes if gene.papers]
    linked = {paper for gene in genes for paper in gene.papers}
    knowledge = _Knowledge(scorer.vocabulary)
    rejected = [knowledge.rejected(gene, paper) for gene in genes for paper in gene.decisions]
    # Deep enough that a gene with one paper still has `top` codes once the known and the rejected ones are gone.
    depth = (top or DEFAULT_TOP) * (3 if new_only else 1) + max(map(len, rejected), default=0)
    papers = scorer.noting_trained_on((document for document in documents if document.id in linked), progress)
    scored = _score_papers(scorer, papers, depth, threads, progress)
    if not scored:
        example = f", such as {min(linked)}" if linked else ""
        raise InputError(f"no document is among the {len(linked):,} papers that are linked to genes{example}")
    met = [gene for gene in genes if not scored.keys().isdisjoint(gene.papers)]
    progress.note(f"found {len(scored):,} of {len(linked):,} linked papers, for {len(met):,} of {len(genes):,} genes")
    return ((gene, _rank(gene, scored, scorer, knowledge, top, new_only)) for gene in met)


def _score_papers(
    scorer: Scorer, documents: Iterable[Document], depth: int, threads: int | None, progress: Progress
) -> dict[str, _Paper]:
    scored = {}
    with progress.step("Scoring papers") as advance:
        for batch in batches(documents):
            scores = scorer.score(batch, depth, threads=threads)
            flat = list(zip(scores.columns.tolist(), scores.values.tolist(), scores.assigned.tolist(), strict=True))
            for document, (start, end) in zip(batch, pairwise(scores.starts.tolist()), strict=True):
                scored[document.id] = _Paper(flat[start:end], document.rejected, document.retracted, document.title)
            advance(len(scored))
    return scored


class _Knowledge:
    """Compares a code with a gene's annotations. A positive one holds for its ancestors, a NOT for its descendants."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        self._resolve = cache(lambda label: vocabulary.resolve(label) or label)
        self._ancestors = cache(vocabulary.ancestors)

    def rejected(self, gene: Gene, paper: str, own: Iterable[str] = ()) -> set[str]:
        """A later decision overrules an earlier one, and the paper's `own` rejections."""
        latest = dict.fromkeys(map(self._resolve, own), False)
        latest |= {self._resolve(label): accepted for label, accepted in gene.decisions.get(paper, ())}
        return {code for code, accepted in latest.items() if not accepted}

    def judge(self, gene: Gene) -> Callable[[str], tuple[Status, list[str]]]:
        evidence: dict[str, set[str]] = defaultdict(set)
        for label, codes in gene.known.items():
            evidence[self._resolve(label)] |= codes - {""}
        implied = set().union(*map(self._ancestors, evidence))
        denied = set(map(self._resolve, gene.denied))

        def status(code: str) -> tuple[Status, list[str]]:
            if code in evidence:
                return "yes", sorted(evidence[code])
            if denied and not denied.isdisjoint([code, *self._ancestors(code)]):
                return "negated", []
            return "implied" if code in implied else "no", []

        return status


def _rank(
    gene: Gene,
    scored: dict[str, _Paper],
    scorer: Scorer,
    knowledge: _Knowledge,
    top: int | None,
    new_only: bool,
) -> list[GeneCode]:
    # For each code, its papers with their scores. The scores are negated, so that the best sorts first.
    support: dict[int, list[tuple[float, str, bool]]] = defaultdict(list)
    for paper in filter(scored.__contains__, gene.papers):
        rejected = knowledge.rejected(gene, paper, scored[paper].rejected)
        for column, score, assigned in scored[paper].candidates:
            if not rejected or scorer.codes[column] not in rejected:
                support[column].append((-score, paper, assigned))
    for entries in support.values():
        entries.sort()
    status = knowledge.judge(gene)
    ranked: list[GeneCode] = []
    for column in sorted(support, key=lambda column: (support[column][0][0], -len(support[column]), column)):
        (negated_score, _, assigned), code = support[column][0], scorer.codes[column]
        if len(ranked) >= (top or DEFAULT_TOP) and (top or not assigned):
            continue
        annotated, evidence = status(code)
        if not new_only or annotated == "no":
            papers = [paper for _, paper, passes in support[column] if passes == assigned]
            retracted = [paper for paper in papers if scored[paper].retracted]
            name, title = scorer.names[column], scored[papers[0]].title
            ranked.append(GeneCode(code, name, -negated_score, assigned, papers, annotated, evidence, retracted, title))
    return ranked
