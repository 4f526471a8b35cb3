"""What databases write in the place of a missing title or abstract."""

import re

LONGEST_PLACEHOLDER = 80
_LONGEST_TITLE_PLACEHOLDER = 25

_NO_TITLE = r"not available|untitled|no title(?: available| provided)?|title (?:not |un)available|in process citation"
_NO_ABSTRACT = (
    r"not available|n/?a|(?:no|without) (?:abstract|summary)(?: is)?(?: available| provided| found| given)?"
    r"|(?:abstract|summary)(?: is)? (?:not (?:available|provided|found)|unavailable|missing)"
    r"|(?:this (?:article|paper) (?:has no|does not have an)|there is no) abstract"
)
_PLACEHOLDERS = r"(?i)\s*(?:[\[(]?(?:{})[\]).]*\s*)+"
_TITLE_PLACEHOLDER = re.compile(_PLACEHOLDERS.format(_NO_TITLE))
_TEXT_PLACEHOLDER = re.compile(_PLACEHOLDERS.format(f"{_NO_TITLE}|{_NO_ABSTRACT}"))


def is_placeholder(text: str) -> bool:
    """Whether it only says that there is no text, as "[Not Available]. No abstract available." does."""
    return len(text) <= LONGEST_PLACEHOLDER and _TEXT_PLACEHOLDER.fullmatch(text) is not None


def is_placeholder_title(title: str) -> bool:
    return len(title) <= _LONGEST_TITLE_PLACEHOLDER and _TITLE_PLACEHOLDER.fullmatch(title) is not None
