"""Whitespace that only lays a file out."""

import re

_SPACES = re.compile(r"[ \t\r\n]+")


def tidy(text: str) -> str:
    """Trim the text and make each run of spaces, tabs and line ends one space. No-break and thin spaces are content."""
    if "  " in text or "\n" in text or "\t" in text or "\r" in text:
        text = _SPACES.sub(" ", text)
    return text.strip(" ")
