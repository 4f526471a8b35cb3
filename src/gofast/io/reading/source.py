"""An open input, as bytes, text or lines."""

import codecs
import io
import re
import shutil
import sys
import tempfile
from collections.abc import Generator, Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager
from functools import cached_property
from itertools import chain
from pathlib import Path
from typing import BinaryIO, NamedTuple

import webencodings
from xopen import xopen

from gofast.core.errors import InputError
from gofast.io.reading import encodings
from gofast.io.reading.files import PathName
from gofast.io.reading.passed_over import PassedOver
from gofast.io.saving import removed_if_stopped

RECORD_LIMIT = 64 << 20  # Of one line, row or XML record. The longest articles are a tenth of it.
WHOLE_LIMIT = 2 << 30  # Of a file that is read whole, and so may be one line.
TOO_LONG = f"a record is longer than the limit of {RECORD_LIMIT >> 20} MB"
NOT_UTF8 = (
    "the text is not UTF-8 or Windows-1252 throughout: "
    'if the file is not damaged, save it as UTF-8 (in Excel, as "CSV UTF-8" or as a workbook)'
)

_TOO_LARGE = f"a file of this format is read whole, and this one is over the limit of {WHOLE_LIMIT >> 30} GB"
_HEAD_BYTES = 64 << 10
_BLOCK_BYTES = 256 << 10  # Small enough to be still in the processor's cache when it is parsed.
_XML_ROOT = re.compile(
    r"(?>\s+|<\?.*?\?>|<!--.*?-->|<!DOCTYPE[^>\[]*(?:\[.*?\]\s*)?>)*+<(?:[\w.-]+:)?([A-Za-z_][\w.-]*)(?:\s|/?>)",
    re.DOTALL | re.IGNORECASE,
)


class Source:
    """A decompressed input. `head` can be looked at freely; the content can be read once."""

    def __init__(
        self, name: str, file: BinaryIO, *, is_file: bool = False, passed_over: PassedOver | None = None
    ) -> None:
        self.name = name
        self.passed_over = passed_over or PassedOver()
        self.is_file = is_file  # Not a pipe, so a read never waits.
        self.plain_name = re.sub(r"(?i)\.(gz|bz2|xz|zst)$", "", Path(name).name)
        self.suffix = Path(self.plain_name).suffix.lower()
        self.ended_in_line = False  # Set when the text has been read, if its last line had no line end.
        self.sheet: str | None = None  # Set while a sheet is read, if several of a workbook's are.
        self._file = file
        self._start = self._read(_HEAD_BYTES)
        self.head, encoding = webencodings.decode(self._start, "utf-8")
        self._has_byte_order_mark = self._start.startswith((codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
        self._is_plain = encoding.name == "utf-8" and ("\n" in self.head or "\r" not in self.head)
        self.head = self.head.replace("\r\n", "\n").replace("\r", "\n")
        self.is_workbook = self._start.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0"))

    @cached_property
    def xml_root(self) -> str | None:
        """The root element's name without its prefix, or None if this is not XML."""
        found = _XML_ROOT.match(self.head)
        return found and found[1]

    @cached_property
    def is_json(self) -> bool:
        """Whether it opens as an object or an array of them. Prose can open with a bracket too."""
        return re.match(r'\s*(\[\s*)?\{\s*["}]|\s*\[\s*\]\s*$', self.head) is not None

    def error(self, line: int | None, problem: str) -> InputError:
        return InputError.at(self.name if self.sheet is None else f"{self.name}, sheet {self.sheet!r}", line, problem)

    def pass_over(self, kind: str, example: str | None = None, line: int | None = None, count: int = 1) -> None:
        """Say that the file holds something that was not used, or lacks something. PassedOver explains how."""
        self.passed_over.add(self.name, kind, example, line, count)

    def blocks(self) -> Iterator[bytes]:
        """Yield the bytes, cut anywhere."""
        block = self._start
        while block:
            yield block
            block = self._read(_BLOCK_BYTES)

    def text_blocks(self, line_limit: int | None = None) -> Iterator[str]:
        r"""Yield the text in blocks of whole lines, each of which ends in "\n"."""
        # UTF-8, unless a byte-order mark says UTF-16.
        decoder = io.IncrementalNewlineDecoder(webencodings.IncrementalDecoder("utf-8", "strict"), translate=True)
        unfinished: list[str] = []
        line, length = 1, 0
        for block in chain(self._recoded_blocks(), [b""]):
            try:
                text = decoder.decode(block, not block)
            except UnicodeDecodeError as error:
                problem = NOT_UTF8 if block else f"the file is cut off within a character, or {NOT_UTF8}"
                raise self.error(line + error.object.count(b"\n", 0, error.start), problem) from None
            end = text.rfind("\n") + 1
            if end:
                yield "".join([*unfinished, text[:end]])
                line, unfinished, length = line + text.count("\n"), [], 0
            unfinished.append(text[end:])
            length += len(text) - end
            if length > (line_limit or RECORD_LIMIT):
                raise self.error(line, _TOO_LARGE if line_limit else TOO_LONG)
        if length:
            self.ended_in_line = True
            yield "".join([*unfinished, "\n"])

    def utf8_blocks(self) -> Generator[bytes, None, None]:
        r"""Yield the text for a native parser: unchecked UTF-8, cut anywhere, with lines ending in "\n" or "\r\n"."""
        yield from self._recoded_blocks() if self._is_plain else map(str.encode, self.text_blocks())

    def utf8_lines(self) -> Iterator[bytes]:
        """Yield each line of `utf8_blocks` with its end, if it has one."""
        unfinished, count = bytearray(), 0
        for block in self.utf8_blocks():
            lines = io.BytesIO(block).readlines()
            rest = b"" if block.endswith(b"\n") else lines.pop()
            if lines:
                lines[0], unfinished = bytes(unfinished + lines[0]), bytearray()
                yield from lines
            unfinished += rest
            count += len(lines)
            if len(unfinished) > RECORD_LIMIT:
                raise self.error(count + 1, TOO_LONG)
        if unfinished:
            yield bytes(unfinished)

    def lines(self) -> Iterator[str]:
        """Yield each line without its end."""
        return chain.from_iterable(block[:-1].split("\n") for block in self.text_blocks())

    def text(self) -> str:
        blocks, length = [], 0
        for block in self.text_blocks(WHOLE_LIMIT):
            blocks.append(block)
            length += len(block)
            if length > WHOLE_LIMIT:
                raise self.error(None, _TOO_LARGE)
        return "".join(blocks)

    def _recoded_blocks(self) -> Iterator[bytes]:
        """The bytes, with Windows-1252 made UTF-8. The first block that is not ASCII settles which the file is."""
        blocks = self.blocks()
        for block in blocks:
            if block.isascii():
                yield block
                continue
            block += next(blocks, b"")  # Its first character beyond ASCII may have been cut in two.
            if self._has_byte_order_mark or not encodings.is_windows_1252(block):
                yield from chain([block], blocks)
                return
            word = encodings.first_accented_word(block)
            self.pass_over("the text is not UTF-8, so it was read as Windows-1252", word)
            for text in map(encodings.decoded, chain([block], blocks)):
                if text is None:
                    raise self.error(None, f"after {word!r}, {NOT_UTF8}")
                yield text.encode()

    def _read(self, size: int) -> bytes:
        try:
            return self._file.read(size)
        except EOFError:
            raise self.error(None, "the compressed file is cut off: download or copy it again") from None
        except MemoryError:
            raise
        except Exception as error:  # Each decompressor has a class of its own.
            raise self.error(None, f"the file is damaged or unreadable ({error})") from None


@contextmanager
def open_source(path: PathName, name: str | None = None, passed_over: PassedOver | None = None) -> Iterator[Source]:
    """Open a file, or standard input for "-". Raises InputError for what no reader could take.

    On closing it warns of what was passed over, unless the caller gathers that in a `passed_over` of its own.
    """
    with ExitStack() as stack:
        file = sys.stdin if path == "-" else stack.enter_context(Path(path).open("rb"))
        # Without a name xopen goes by the content, which is right when a browser has unpacked a ".gz".
        nameless = stack.enter_context(open(file.fileno(), "rb", closefd=False))
        unpacked = stack.enter_context(xopen(nameless, "rb", threads=0))
        name = name or ("standard input" if path == "-" else str(path))
        source = Source(name, unpacked, is_file=path != "-" and Path(path).is_file(), passed_over=passed_over)
        if (source.xml_root or "").lower() == "html" or source.head.lstrip()[:14].lower() == "<!doctype html":
            raise source.error(None, "this is a web page, not a data file: the download may have failed")
        if source.head.startswith("%PDF-"):
            raise source.error(None, "this is a PDF: give its text, or its PMID")
        if source.head.startswith("{\\rtf"):
            raise source.error(None, "this is rich text (RTF): save it as plain text")
        if source.head.count("\0") * 1000 > len(source.head) + 1000 and not source.is_workbook:
            raise source.error(None, "this is a binary file or an archive, not UTF-8 text: unpack or convert it")
        yield source
    if passed_over is None:
        source.passed_over.warn()


class Input(NamedTuple):
    """An input that can be opened more than once."""

    name: str
    path: str

    def open(self) -> AbstractContextManager[Source]:
        return open_source(self.path, name=self.name)


@contextmanager
def rereadable(files: Sequence[str]) -> Iterator[list[Input]]:
    """A pipe among several files is copied to a temporary one, since they are compared. One alone just streams."""
    with ExitStack() as stack:
        inputs = []
        for file in files:
            name, path = "standard input" if file == "-" else file, file
            if len(files) > 1 and (file == "-" or not Path(file).is_file()):
                copy = stack.enter_context(tempfile.NamedTemporaryFile(prefix="gofast-"))
                stack.enter_context(removed_if_stopped(copy.name))
                shutil.copyfileobj(
                    sys.stdin.buffer if file == "-" else stack.enter_context(Path(file).open("rb")), copy
                )
                copy.flush()
                path = copy.name
            inputs.append(Input(name, path))
        yield inputs
