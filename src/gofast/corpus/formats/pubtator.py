"""PubTator's text: `PMID|t|title`, `PMID|a|abstract`, then mentions, which are not read."""

import re
from collections.abc import Iterator

from gofast.core.document import Document
from gofast.corpus.formats.context import Context
from gofast.io.reading import Source, clean_id

_TEXT = re.compile(r"([^|\t\n]+)\|([ta])\|(.*)")


def recognises(source: Source) -> bool:
    return _TEXT.match(source.head.lstrip()) is not None


def read(source: Source, context: Context) -> Iterator[Document]:
    name, title, start, paired = None, "", 0, False
    for number, line in enumerate(source.lines(), 1):
        found = _TEXT.match(line)
        if found is None:
            if line.strip() and "\t" not in line:
                raise source.error(number, "expected `PMID|t|title`, `PMID|a|abstract` or a mention with tabs")
        elif found[2] == "t":
            if name is not None:
                yield Document(clean_id(name), title)
            name, title, start = found[1], found[3], number
        elif found[1] == name:
            yield Document(clean_id(found[1]), title, found[3])
            name, paired = None, True
        else:
            raise source.error(number, f"the abstract of {found[1][:40]} does not follow its title")
    if name is not None:
        if paired:
            raise source.error(start, "the last title has no abstract line: the file is cut off")
        yield Document(clean_id(name), title)
