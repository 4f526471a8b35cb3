"""The spellings of a code: short ids, URIs, and the pages that describe them."""

import re
from functools import lru_cache
from urllib.parse import quote

_OBO_URI = "http://purl.obolibrary.org/obo/"
_MESH_URI = "http://id.nlm.nih.gov/mesh/"
_OBO_ID = re.compile(r"([A-Za-z]+):(\d+)", re.ASCII)
MESH_ID = re.compile(r"D(?:\d{6}|\d{9})", re.ASCII)

_OBO_SPELLING = re.compile(r"https?://purl\.obolibrary\.org/obo/([A-Za-z]+)_(\d+)", re.ASCII)
_GO_SPELLING = re.compile(r"GO[:_ ] ?(\d{7})", re.ASCII | re.IGNORECASE)
_MESH_SPELLING = re.compile(
    r"(?:https?://id\.nlm\.nih\.gov/mesh/(?:\d{4}/)?|mesh: ?)?(D(?:\d{6}|\d{9}))", re.ASCII | re.IGNORECASE
)
_ID = rf"(GO:\d{{7}}|{MESH_ID.pattern})"
_ID_WITHIN = re.compile(rf"^{_ID}[:\s]|\s[\[(]{_ID}[\])]$", re.ASCII)


def short_id(label: str) -> str:
    """The usual id for another spelling of a GO, OBO or MeSH code. Any other label only loses its angle brackets."""
    label = label.strip()
    if label.startswith("<") and label.endswith(">"):
        label = label[1:-1]
    if found := _GO_SPELLING.fullmatch(label):
        return f"GO:{found[1]}"
    if found := _MESH_SPELLING.fullmatch(label):
        return found[1].upper()
    if found := _OBO_SPELLING.fullmatch(label):
        return f"{found[1]}:{found[2]}"
    return label


def id_within(label: str) -> str | None:
    """The one GO or MeSH id in a label that also gives its name, as `nucleus [GO:0005634]` and `D008099:Liver` do."""
    found = _ID_WITHIN.search(label)
    return found[1] or found[2] if found and len(re.findall(_ID, label)) == 1 else None


def looks_like_code(text: str) -> bool:
    """Whether a cell holds a GO, OBO or MeSH id or a URI, and so is neither a heading nor a name."""
    code = short_id(text)
    return bool(_OBO_ID.fullmatch(code) or MESH_ID.fullmatch(code)) or is_web_address(code)


def is_web_address(text: str) -> bool:
    return text.startswith(("http://", "https://")) and " " not in text


def uri_of(code: str) -> str:
    """The URI that GO's, OBO's and NLM's own files give a code. A code that has none gets a URN."""
    if is_web_address(code) or code.startswith("urn:"):
        return code
    if found := _OBO_ID.fullmatch(code):
        return f"{_OBO_URI}{found[1]}_{found[2]}"
    return _MESH_URI + code if MESH_ID.fullmatch(code) else f"urn:gofast:{quote(code, safe='')}"


@lru_cache(maxsize=1 << 16)
def page_of(uri: str) -> str | None:
    """A web page on which people can read about the term."""
    code = short_id(uri)
    if _GO_SPELLING.fullmatch(code):
        return f"https://amigo.geneontology.org/amigo/term/{code}"
    if MESH_ID.fullmatch(code):
        return f"https://meshb.nlm.nih.gov/record/ui?ui={code}"
    return uri if is_web_address(uri) else None
