"""PMIDs as people type them and spreadsheets save them."""

import re
import unicodedata

_PMID = re.compile(
    r"""(?: (?:pmid|pubmed(?:\s?id)?) \s*[:_#-]?\s*
          | (?:https?://)? (?:pubmed\.ncbi\.nlm\.nih\.gov | www\.ncbi\.nlm\.nih\.gov/pubmed) / )?
        ([0-9]{1,9} | [1-9][0-9]{0,2} (?:[,\ ][0-9]{3}){1,2})
        (?:[.,]00? | /)?""",
    re.IGNORECASE | re.VERBOSE,
)


def as_pmid(text: str) -> str | None:
    """Return the digits of `123`, `123.0`, `PMID: 123`, `1,234,567` or a link to PubMed, and None for the rest."""
    if text.isascii() and text.isdigit() and len(text) < 10:
        return text
    text = text.strip()
    found = _PMID.fullmatch(unicodedata.normalize("NFKC", text)) if len(text) < 100 else None
    return found and found[1].replace(",", "").replace(" ", "")


def clean_id(text: str) -> str:
    """Return a document's id: a PMID as its digits, any other as it was written."""
    return as_pmid(text) or text.strip()
