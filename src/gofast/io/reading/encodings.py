"""Windows-1252, which is what Excel saves as "CSV" and older Windows programs as text."""

import codecs
import re

# An accent, a Greek letter or a dash in UTF-8, which would become such text as "Ã©"; or a byte that has no character.
_NOT_WINDOWS_1252 = re.compile(rb"[\xc2\xc3\xce\xcf][\x80-\xbf]|\xe2[\x80-\x89][\x80-\xbf]|[\x81\x8d\x8f\x90\x9d]")
_WORD_BEYOND_ASCII = re.compile(r"[A-Za-z]{0,20}[^\0-\x7f]\w{0,20}")


def is_windows_1252(block: bytes) -> bool:
    """Whether a block that is not UTF-8 makes sense as Windows-1252. Damaged UTF-8 and other alphabets do not."""
    try:
        codecs.utf_8_decode(block)  # It allows for a character that the block's end cuts in two.
    except UnicodeDecodeError:
        from charset_normalizer import from_bytes  # Importing it adds a tenth to a short command.

        return decoded(block) is not None and bool(from_bytes(block, cp_isolation=["cp1252"], threshold=0.5))
    return False


def decoded(block: bytes) -> str | None:
    """The text of a block of Windows-1252, or None if the block cannot be that."""
    return None if _NOT_WINDOWS_1252.search(block) else block.decode("cp1252")


def first_accented_word(block: bytes) -> str | None:
    """A word by which a user can see whether the encoding was the right one."""
    found = _WORD_BEYOND_ASCII.search(block.decode("cp1252"))
    return found and found[0]
