"""Which rows of one annotation file give labels, and a count of why the others do not."""

from collections import Counter
from dataclasses import dataclass, field

from gofast.corpus.annotations.evidence import NOTHING_KNOWN

_CODES_NAMED = 5


@dataclass
class RowFilter:
    """A row that states no species or no evidence passes that test."""

    taxa: frozenset[str]  # Empty for all.
    evidence: frozenset[str] | None  # None for all.
    keep_genes: bool  # What is known of a gene includes rows of any evidence.
    is_review: bool = False  # Set by a reader that finds decisions, not labels.
    kept: int = 0
    decisions: int = 0
    other_species: int = 0
    other_evidence: Counter[str] = field(default_factory=Counter)
    negated: int = 0
    no_document: int = 0
    undecided: int = 0
    unassigned: int = 0

    def admits_species(self, taxon: str) -> bool:
        return not self.taxa or not taxon or taxon in self.taxa

    def admits_evidence(self, code: str) -> bool:
        return code != NOTHING_KNOWN if self.evidence is None else not code or code in self.evidence

    def needs(self, taxon: str, evidence: str) -> bool:
        """Whether a reader is to pass such rows on. If not, it gives their number to `count_dropped`."""
        return self.admits_species(taxon) and (self.keep_genes or self.admits_evidence(evidence))

    def count_dropped(self, taxon: str, evidence: str, count: int = 1) -> None:
        if self.admits_species(taxon):
            self.other_evidence[evidence] += count
        else:
            self.other_species += count

    def summary(self) -> str:
        unmapped = Counter({code: count for code, count in self.other_evidence.items() if code.startswith("ECO:")})
        others = self.other_evidence - unmapped
        reasons = {
            "of other species": self.other_species,
            f"with other evidence ({_commonest(others)})": others.total(),
            f"with an ECO id that has no GO evidence code ({_commonest(unmapped)})": unmapped.total(),
            "with NOT": self.negated,
            "with no PMID": self.no_document,
            "with no decision": self.undecided,
            "that are not assigned": self.unassigned,
        }
        dropped = ", ".join(f"{count:,} {reason}" for reason, count in reasons.items() if count)
        kept = f"{self.decisions:,} decisions" if self.is_review else f"{self.kept:,} annotations"
        if self.decisions and not self.is_review:
            kept += f" and {self.decisions:,} rejections"
        return f"kept {kept}; dropped {dropped}" if dropped else f"kept {kept}"


def _commonest(counts: Counter[str]) -> str:
    named = [f"{code} {count:,}" for code, count in counts.most_common(_CODES_NAMED)]
    return ", ".join(named + ["..."] * (len(counts) > _CODES_NAMED))
