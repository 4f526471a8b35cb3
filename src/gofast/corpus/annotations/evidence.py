"""GO's evidence codes, their ECO ids, and which of them a user asks for."""

from collections.abc import Iterable
from functools import cache

from gofast.core.errors import InputError
from gofast.corpus.annotations.annotation import packaged_table

GROUPS = {
    "experimental": ("EXP", "IDA", "IPI", "IMP", "IGI", "IEP"),
    "high-throughput": ("HTP", "HDA", "HMP", "HGI", "HEP"),
    "author": ("TAS", "NAS"),
    "phylogenetic": ("IBA", "IBD", "IKR", "IRD"),
    "computational": ("ISS", "ISO", "ISA", "ISM", "IGC", "RCA"),
    "curator": ("IC",),
    "electronic": ("IEA",),
}
DEFAULT_EVIDENCE = ("experimental",)
NOTHING_KNOWN = "ND"  # It says that nothing is known of the gene, so it is never a label.
_CODES = tuple(code for codes in GROUPS.values() for code in codes)


def evidence_codes(names: Iterable[str]) -> frozenset[str] | None:
    """The codes that these codes and groups stand for, or None for `all`."""
    codes: set[str] = set()
    everything = False
    for name in names:
        group = name.lower().replace("_", "-").replace(" ", "-")
        if group == "all":
            everything = True
        elif group in GROUPS or name.upper() in _CODES:
            codes.update(GROUPS.get(group, [name.upper()]))
        elif name.upper() == NOTHING_KNOWN:
            raise InputError("the evidence code ND says that nothing is known, so it never gives a label")
        else:
            raise InputError(f"unknown evidence {name!r}: give a code such as IDA, or all, {', '.join(GROUPS)}")
    return None if everything else frozenset(codes)


def from_eco(identifier: str) -> str:
    """IDA for ECO:0000314 and for the finer ids under it. An id with no code is returned as it is."""
    return _codes_of_eco_ids().get(identifier, identifier) if identifier.startswith("ECO:") else identifier


@cache
def _codes_of_eco_ids() -> dict[str, str]:
    codes: dict[str, str] = {}
    for code, numbers in packaged_table("eco.tsv"):
        for run in numbers.split():
            first, _, last = run.partition("-")
            codes |= {f"ECO:{number:07}": code for number in range(int(first), int(last or first) + 1)}
    return codes
