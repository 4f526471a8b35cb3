"""Other ways in which a text may put a vocabulary's string."""

import re
from collections.abc import Iterator
from enum import IntEnum


class Wording(IntEnum):
    SAME = 0  # As it stands, in natural order, without a possessive, or with the other kind of numeral.
    REORDERED = 1  # "development of the eye" for "eye development".
    SHORTENED = 2  # "protein kinase" for "protein kinase activity".


_ACTION = re.compile(r"(?:tion|sion|ment|sis|ing|ism|age|ance|assembly|growth|transport|repair|import|export|death)$")
_POSSESSIVE = re.compile(r"(?<=[a-z])['’]s(?= )")
_QUALIFIER = re.compile(r"(?<! to)(?<! of) activity$| \([A-Za-z ]+\)$|(?<=signaling) pathway$")
_ROMAN = ("I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX")  # X is as often a letter.
_OTHER_NUMERAL = {str(number): roman for number, roman in enumerate(_ROMAN, 1)}
_OTHER_NUMERAL |= {roman: number for number, roman in _OTHER_NUMERAL.items()}
_NUMBERED = re.compile(
    rf"\b((?:type|class|phase|stage|grade)[ -])({'|'.join(_OTHER_NUMERAL)})\b(?![./]\w)", re.I | re.A
)


def wordings(text: str) -> Iterator[tuple[str, Wording]]:
    """The string itself, then the others."""
    yield from _phrasings(text)
    renumbered = _NUMBERED.sub(lambda found: found[1] + _OTHER_NUMERAL[found[2].upper()], text)
    if renumbered != text:
        yield from _phrasings(renumbered)


def _phrasings(text: str) -> Iterator[tuple[str, Wording]]:
    yield text, Wording.SAME
    parts = text.split(", ")
    if 1 < len(parts) <= 4:  # An index entry, such as "Leukemia, Myeloid, Acute".
        text = " ".join(reversed(parts))
        yield text, Wording.SAME
    if (plain := _POSSESSIVE.sub("", text)) != text:
        yield plain, Wording.SAME
    if qualifier := _QUALIFIER.search(text):
        yield text[: qualifier.start()], Wording.SHORTENED
    before, of, after = text.partition(" of ")
    if of:
        if " " not in before and _ACTION.search(before) and after.count(" ") < 3:
            yield f"{after} {before}", Wording.REORDERED
    elif 0 < text.count(" ") < 4 and _ACTION.search(text):
        subject, _, action = text.rpartition(" ")
        yield f"{action} of {subject}", Wording.REORDERED
