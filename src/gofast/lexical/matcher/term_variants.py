"""Term variants: other ways in which a text may write a name or a synonym."""

import re
from collections.abc import Iterator
from enum import IntEnum


class Variant(IntEnum):
    SAME = 0  # As it stands, in natural order, without a possessive, or with the other kind of numeral.
    REORDERED = 1  # "development of the eye" for "eye development".
    SHORTENED = 2  # "protein kinase" for "protein kinase activity".


_ACTIONS = (
    *("tion", "sion", "ment", "sis", "ing", "ism", "age", "ance"),
    *("assembly", "growth", "transport", "repair", "import", "export", "death"),
)
_POSSESSIVE = re.compile(r"['’](?<=[a-z].)s(?= )")
_QUALIFIER = re.compile(r"(?<! to)(?<! of) activity$| \([A-Za-z ]+\)$|(?<=signaling) pathway$")
_ROMAN = ("I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX")  # X is left out, because it is as often a letter.
_OTHER_NUMERAL = {str(number): roman for number, roman in enumerate(_ROMAN, 1)}
_OTHER_NUMERAL |= {roman: number for number, roman in _OTHER_NUMERAL.items()}
_KINDS = "(?:type|class|phase|stage|grade)"
_KIND = re.compile(_KINDS)  # Few strings have such a word, and this search is much quicker than the next.
_NUMBERED = re.compile(rf"\b({_KINDS}[ -])({'|'.join(_OTHER_NUMERAL)})\b(?![./]\w)", re.I | re.A)


def variants_of(text: str) -> list[tuple[str, Variant]]:
    """The string itself, then its variants."""
    found = list(_phrasings(text))
    if _KIND.search(text.lower()) and _NUMBERED.search(text):
        found += _phrasings(_NUMBERED.sub(lambda kind: kind[1] + _OTHER_NUMERAL[kind[2].upper()], text))
    return found


def _phrasings(text: str) -> Iterator[tuple[str, Variant]]:
    yield text, Variant.SAME
    parts = text.split(", ")
    if 1 < len(parts) <= 4:  # An index entry, such as "Leukemia, Myeloid, Acute".
        text = " ".join(reversed(parts))
        yield text, Variant.SAME
    if (plain := _POSSESSIVE.sub("", text)) != text:
        yield plain, Variant.SAME
    if text.endswith(("activity", ")", "pathway")) and (qualifier := _QUALIFIER.search(text)):
        yield text[: qualifier.start()], Variant.SHORTENED
    before, of, after = text.partition(" of ")
    if of:
        if " " not in before and before.endswith(_ACTIONS) and after.count(" ") < 3:
            yield f"{after} {before}", Variant.REORDERED
    elif text.endswith(_ACTIONS) and 0 < text.count(" ") < 4:
        subject, _, action = text.rpartition(" ")
        yield f"{action} of {subject}", Variant.REORDERED
