"""PMIDs and DOIs as people type them and spreadsheets save them."""

import re
import unicodedata
from urllib.parse import unquote

_PMID = re.compile(
    r"""(?: (?:pmid|pubmed(?:\s?id)?) \s*[:_#-]?\s*
          | (?:https?://)? (?:pubmed\.ncbi\.nlm\.nih\.gov | www\.ncbi\.nlm\.nih\.gov/pubmed) / )?
        ([0-9]{1,9} | [1-9][0-9]{0,2} (?:(?:[,\ ][0-9]{3}){1,2} | (?:\.[0-9]{3}){2}))
        (?:[.,]00? | /)?""",
    re.IGNORECASE | re.VERBOSE,
)
_EXPONENT = re.compile(r"([1-9])[.,]([0-9]{1,8})[Ee]\+?0?([1-8])")
_DOI = re.compile(r"(?:doi:?\s*)?(?P<link>\S*doi[.-]org[^/\s]*/)?(10\.\d+(?:\.\d+)*(?:/|%2f)\S+)", re.IGNORECASE)


def as_pmid(text: str) -> str | None:
    """Return the digits of `123`, `123.0`, `PMID: 123`, `1,234,567` or a link to PubMed, and None for the rest."""
    if text.isascii() and text.isdigit() and len(text) < 10:
        return text
    text = text.strip()
    if found := _EXPONENT.fullmatch(text):  # With fewer digits, a spreadsheet has rounded it to another paper's.
        return found[1] + found[2] if len(found[2]) == int(found[3]) else None
    found = _PMID.fullmatch(unicodedata.normalize("NFKC", text)) if len(text) < 100 else None
    return found and re.sub("[,. ]", "", found[1])


def as_doi(text: str) -> str | None:
    """Return the DOI that opens `10.1000/A`, `doi: 10.1000/A` or a link to doi.org, in lower case, or else None."""
    found = _DOI.match(text.strip())
    return found and (unquote(found[2]) if found["link"] else found[2]).rstrip(".,;").lower()


def clean_id(text: str) -> str:
    """Return a document's id: a PMID as its digits, any other as it was written."""
    return as_pmid(text) or text.strip()
