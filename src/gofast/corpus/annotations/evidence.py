"""GO's evidence codes, and which of them a user asks for."""

from collections.abc import Iterable

from gofast.core.errors import InputError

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
