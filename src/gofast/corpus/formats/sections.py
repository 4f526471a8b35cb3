"""The labels of a structured abstract, which PubMed's XML keeps apart and its text exports run into the prose."""

import re

_LABEL = re.compile(r"(?:^|(?<=[.?!)] ))[A-Z][A-Z,&/()' -]{1,60}[A-Z)]: ")
_USUAL = re.compile("BACKGROUND|OBJECTIVE|PURPOSE|METHOD|RESULT|FINDING|CONCLUSION")


def without_labels(abstract: str) -> str:
    """Remove the labels, if the abstract opens with one and has another. "AIDS: a review" keeps its first word."""
    if not _LABEL.match(abstract):
        return abstract
    labels = _LABEL.findall(abstract)
    return _LABEL.sub("", abstract) if len(labels) > 1 and _USUAL.search("".join(labels)) else abstract
