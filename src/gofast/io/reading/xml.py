"""XML, a record at a time. No DTD or entity is ever loaded, and libxml2 refuses nesting past 256 levels."""

import html
import re
from collections.abc import Iterator
from itertools import chain
from typing import Any

from gofast.io.reading.cells import tidy
from gofast.io.reading.source import RECORD_LIMIT, TOO_LONG, Source

Element = Any  # lxml has no type stubs of its own.


def xml_records(source: Source, *tags: str) -> Iterator[Element]:
    """Yield each element with one of the tags, in the order in which they end. It is emptied once it has been used."""
    from lxml import etree

    parser = etree.XMLPullParser(
        tag=tags, resolve_entities=False, load_dtd=False, no_network=True, remove_comments=True, remove_pis=True
    )
    held = 0
    for block in chain(source.blocks(), [b""]):
        try:
            parser.feed(block) if block else parser.close()
        except etree.XMLSyntaxError as error:
            cause = re.sub(r",? (use|try|see) (XML_PARSE|xmlCtxt).*|\s*, line \d+.*", "", error.msg, flags=re.DOTALL)
            problem = f"the XML is {'malformed' if block else 'cut off'} ({cause})"
            raise source.error(error.lineno or None, problem) from None
        held += len(block)
        for _, element in parser.read_events():
            held = 0
            yield element
            element.clear(keep_tail=True)
            if next(element.iterancestors(*tags), None) is None:  # An enclosing record still needs its children.
                while element.getprevious() is not None:
                    del element.getparent()[0]
        if held > RECORD_LIMIT:
            raise source.error(None, TOO_LONG)


def text_of(element: Element | None) -> str:
    """Return all the text within an element, with nothing added at inline tags and each run of spaces made one."""
    if element is None:
        return ""
    return tidy("".join(_pieces(element)) if len(element) else element.text or "")


def _pieces(element: Element) -> Iterator[str]:
    yield element.text or ""
    for child in element:
        if isinstance(child.tag, str):
            yield from _pieces(child)
        else:  # An entity. Those of the publishing DTDs have HTML's names; any other stays as written.
            yield html.unescape(child.text)
        yield child.tail or ""
