"""A title and an abstract as PubMed would give them, without what databases and publishers add."""

import html
import re
from html.entities import html5

from gofast.core.placeholders import is_placeholder, is_placeholder_title

# Only whole entities and known tags count: "R&D", "p<0.05 and n>3" and the allele "Apc<Min>" are the paper's text.
_ENTITY = re.compile(r"&(?:#[0-9]{1,7}|#[xX][0-9a-fA-F]{1,6}|(\w{2,31}));")
_BLOCKS = r"p|br|div|h[1-6]|ul|ol|li|sec|title|list|list-item|abstract|abstracttext"
_INLINE = r"i|b|u|a|em|strong|sup|sub|inf|super|italic|bold|underline|sc|scp|small|span|font|ext-link|inline-formula"
_ATTRIBUTES = r"""(?:\s+[\w:-]+=(?:"[^"<>]*"|'[^'<>]*'|[^\s<>]+))*+\s*/?"""
_INLINE_TAG = re.compile(rf"(?i)</?(?:(?:\w+:)?(?:{_INLINE})|mml:\w+){_ATTRIBUTES}>")
_BLOCK_TAGS = re.compile(rf"(?i)(?:</?(?:\w+:)?(?:{_BLOCKS}){_ATTRIBUTES}>\s*)+")
_HEADING = re.compile(r"(?i)<((?:\w+:)?(?:h[1-6]|title))>([^<>]{0,100})</\1>")
_SIGN_OF_MARKUP = re.compile(r"(?i)</[a-z]|<br\b")  # A lone <p> may be a mean momentum.
_MOST_ESCAPINGS = 3

_LONGEST_NOTICE = 700
_YEAR = r"(?:19|20)\d\d"
_COPYRIGHT = r"(?:Crown\ )?(?i:copyright):?\ ?"
# Where a notice starts. It runs to the end of the abstract. One that opens no sentence must be short and not an aside,
# since a questionnaire or a program may be named with its copyright.
_CLOSING_NOTICE = re.compile(
    rf"""\(Psyc(?i:info)\ Database\ Record | \[ABSTRACT\ FROM\ [A-Z]+\] | \(ABSTRACT\ TRUNCATED
      | (?<![\w(]) (?<![,;]\s) (?<!(?i:copyright)\s) (?:{_COPYRIGHT})? ©\ ?{_YEAR} (?=.{{0,100}}$)
      | (?: ^ | (?<=[.?!]) | (?<=[.?!]\s) | (?<=\.[)\]"”]\s) )
        (?: ©\ ?[A-Z\d] | {_COPYRIGHT}(?:©|\([Cc]\))
          | (?:\([Cc]\)\ ?|{_COPYRIGHT}){_YEAR}[-,.\d]*(?:\ (?:by\ |the\ )*[A-Z]|$)
          | Copyright\ of\ .{{1,200}}?\ is\ the\ property\ of | This\ article\ is\ protected\ by\ copyright
          | Published\ by\ (?:Elsevier|Oxford|Wiley|John\ Wiley|Wolters|BMJ|Springer) | All\ rights\ reserved )""",
    re.VERBOSE,
)
# Scopus has put it first. There it ends with the last full stop or company's suffix in a run of capitalised words.
_OPENING_NOTICE = re.compile(
    rf"""(?:Copyright:?\ )?©\ ?(?:{_YEAR}[,.]?\ )?
    (?: (?:(?:[A-Z\d(&]\S*|of|and|for|the|by|et|on|behalf|part|under|exclusive|licen[cs]e|to)\ ){{0,30}}
        (?:(?:[A-Z]\S+|{_YEAR}|al|All\ rights\ reserved)\.|Ltd|Inc|GmbH|LLC)\ (?=[A-Z\d]) )?""",
    re.VERBOSE,
)


def own_text(title: str, abstract: str) -> tuple[str, str]:
    """Return the title and the abstract without markup, entities, copyright notices or placeholders."""
    if "<" in title or "&" in title:
        title = _without_markup(title)
    if "<" in abstract or "&" in abstract:
        abstract = _without_markup(abstract)
    # These searches are a hundred times as quick as the pattern, and nearly every abstract fails them.
    end = abstract[-120:]
    if "©" in abstract or "right" in end or "(C) " in end or "(c) " in end or "ABSTRACT " in end or "hed by " in end:
        abstract = _without_notice(abstract)
    return "" if is_placeholder_title(title) else title, "" if is_placeholder(abstract) else abstract


def _without_markup(text: str) -> str:
    for _ in range(_MOST_ESCAPINGS):  # Each program that passes a record on may escape it again.
        text, entities = _ENTITY.subn(_character, text)
        if not entities:
            break
    if not _SIGN_OF_MARKUP.search(text):
        return text
    text = _HEADING.sub(lambda found: f"<p>{section_label(found[2])}<p>", _INLINE_TAG.sub("", text))
    return " ".join(filter(None, map(str.strip, _BLOCK_TAGS.split(text))))


def _character(entity: re.Match[str]) -> str:
    return html5.get(f"{entity[1]};", entity[0]) if entity[1] else html.unescape(entity[0])


def section_label(heading: str) -> str:
    """How PubMed opens a section of an abstract: "METHODS:"."""
    label = heading.strip(".: ").upper()
    return "" if label in ("", "ABSTRACT") else f"{label}:"


def _without_notice(abstract: str) -> str:
    if (opening := _OPENING_NOTICE.match(abstract)) and _has_prose(abstract[opening.end() :]):
        abstract = abstract[opening.end() :]
    closing = _CLOSING_NOTICE.search(abstract, max(0, len(abstract) - _LONGEST_NOTICE))
    return abstract[: closing.start()].rstrip() if closing else abstract


def _has_prose(text: str) -> bool:
    """An abstract may be nothing but a notice, whose words have capitals."""
    return re.search(r" (?!rights|reserved)[a-z]{4}", text) is not None
