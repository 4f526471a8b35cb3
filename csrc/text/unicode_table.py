"""Writes the tables of unicode.cpp from Python's Unicode database. CMake runs this with the path to write."""

import sys
import unicodedata
from pathlib import Path

BLOCK = 128
SEPARATOR, LETTER, IDEOGRAPH, FIRST_SPELLING = range(4)
INVISIBLE = "\u00ad\u200c\u200d\u2060"  # The soft hyphen and the joiners, which stand inside words.
ACCENTS = dict.fromkeys([*range(0x300, 0x370), *range(0xFE00, 0xFE10)])  # With the variation selectors.


def in_words(character: str) -> bool:
    return unicodedata.category(character)[0] in "LMN"


def spelling(character: str) -> str:
    """The character without case, accents or typographic form. One such as a fraction would fall apart, and stays."""
    plain = unicodedata.normalize("NFKD", unicodedata.normalize("NFKD", character).translate(ACCENTS).casefold())
    return plain if all(map(in_words, plain)) else character


def main(path: Path) -> None:
    spellings = bytearray(FIRST_SPELLING)

    def entry(character: str) -> int:
        if not in_words(character) and character not in INVISIBLE:
            return SEPARATOR
        plain = "" if character in INVISIBLE else spelling(character)
        if plain == character:
            return IDEOGRAPH if unicodedata.name(character, "").startswith("CJK UNIFIED") else LETTER
        start = len(spellings)
        spellings.extend(plain.encode() + b"\0")
        return start

    blocks: dict[tuple[int, ...], int] = {}
    index = [
        blocks.setdefault(tuple(entry(chr(code)) for code in range(first, first + BLOCK)), len(blocks))
        for first in range(0, sys.maxunicode + 1, BLOCK)
    ]
    tables = {
        "uint16_t kBlockOf": index,
        "uint32_t kEntries": [value for block in blocks for value in block],
        "unsigned char kSpellings": list(spellings),
    }
    path.write_text("".join(f"const {name}[] = {{{str(values)[1:-1]}}};\n" for name, values in tables.items()))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
