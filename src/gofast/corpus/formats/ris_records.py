"""RIS's lines to records. ris.py says what their tags mean."""

import re
from collections.abc import Iterable, Iterator

from gofast.io.reading import RECORD_LIMIT, TOO_LONG, Source, tidy


class Record(dict[str, list[str]]):
    """Each tag's values, as they are written. They are tidied when asked for, since most never are."""

    def all(self, tag: str) -> list[str]:
        """The tag's values that are not empty."""
        return list(filter(None, map(tidy, self[tag]))) if tag in self else []

    def first(self, *tags: str) -> str:
        """The first value of the first of the tags that has one, or the empty string."""
        for tag in tags:
            if tag in self:
                for value in self[tag]:
                    if tidied := tidy(value):
                        return tidied
        return ""


def records(source: Source, tags: Iterable[str]) -> Iterator[Record]:
    """Yield each record with the values of `tags`. A record ends at ER, or if that is missing, at the next one's TY."""
    # Copying through a web page leaves one space. In other files "T2 - weighted" is the rest of a sentence.
    spaces = "{1,2}" if re.search(r"(?m)^(?:TY|ER) -", source.head) else "{2}"
    dash = rf"[ \t\xa0]{spaces}[-–](?=\s)"
    opening = rf"[A-Z][A-Z0-9]{dash}"
    fields = re.compile(rf"\n(TY|{'|'.join(tags)}){dash}(.*(?:\n(?!{opening}).*)*)")
    record_end = re.compile(rf"\nER{dash}")
    unfinished: list[str] = []
    line, length = 0, 0  # The line before the unfinished text, and that text's length.
    for block in source.text_blocks():
        block = "\n" + block.replace("\ufeff", "")  # Joined files keep their byte-order marks.
        *ended, rest = record_end.split(block)
        if ended:
            line += sum(text.count("\n") for text in unfinished) + block.count("\n", 0, len(block) - len(rest))
            ended[0], unfinished, length = "".join([*unfinished, ended[0]]), [], 0
        for text in ended:
            yield from _gathered(fields.findall(text + "\n"))
        unfinished.append(rest[:-1])
        if (length := length + len(rest)) > RECORD_LIMIT:
            raise source.error(line + 1, TOO_LONG)
    rest = "".join([*unfinished, "\n"])
    if found := re.search(rf"\n{opening}", rest):
        problem = "the last record has no ER line: the file is cut off"
        raise source.error(line + rest.count("\n", 0, found.end()), problem)


def _gathered(fields: list[tuple[str, str]]) -> Iterator[Record]:
    record = Record()
    for tag, value in fields:
        if tag not in record:
            record[tag] = [value]
        elif tag == "TY":
            yield record
            record = Record(TY=[value])
        else:
            record[tag].append(value)
    if record:
        yield record
