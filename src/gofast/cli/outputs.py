"""What each command may write over. `gofast.io.guard` does the refusing."""

import re
import warnings
from argparse import Namespace
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import chain, islice, pairwise
from pathlib import Path

from gofast.core.errors import InputError
from gofast.io.guard import NOT_A_MODEL, archive_kind, guard, has_content, refuse_same_files

# Every option, of any command, whose value may be a file or folder to read.
_FILE_OPTIONS = "documents sources annotations links fit_on slim model vocabulary ranker suggestions mesh"
_MATRIX_TABLES = "labels", "features", "rows"
# How gofast's suggestions, matches and genes begin: as a table, JSON Lines, a TREC run or a sheet.
_RESULTS = re.compile(
    r"document[\t,]code[\t,]name[\t,](rank|synonym)[\t,]|gene[\t,]symbol[\t,]code[\t,]name[\t,]rank[\t,]"
    r'|\{"document":".*?","(suggestions|matches)":\[|\{"gene":".*?","symbol":".*?","code":|\S+ Q0 \S+ 1 \S+ gofast\n'
    r"|\s*(document(document_title)?codename(rank|synonym)|genesymbolcodenamerank)"
)
# How the files begin that people make or download: decisions, curated annotations, and a vocabulary in any but a table.
_CURATED = {
    "a review's decisions": r'"?document"?[\t,;]"?code"?[\t,;]"?name"?[\t,;]"?decision',
    "annotations": r"!gpad?-version|#tax_id\t|!gaf-version(?!(?s:.*)\n!Predicted from the text of each paper)",
    "a vocabulary": r"format-version:|\[Term\]|@prefix |\{\s*\"graphs\"|(?s:<.{0,300})?<(DescriptorRecordSet|rdf:RDF)",
}
_TABLE = re.compile(r"(?![{\[!])[^\n|]{1,80}?(\t|[,;](?! )).*\n.*\1")  # Its first two lines have the same separator.
_COMPARED = 100  # Documents, to tell whether one file was made from another.


def guard_outputs(arguments: Namespace, output: str | None, *others: str | None) -> None:
    """Guard a command's output, for which None is standard output, and the other files that it was asked for."""
    paths = [output or "-", *filter(None, others)]
    if paths[0] != "-" and getattr(arguments, "format", None) in ("xc", "libsvm"):
        paths += [f"{output}.{table}.tsv" for table in _MATRIX_TABLES]
    _skip_earlier_runs(arguments, paths, lambda path: bool(_RESULTS.match(_head(path))))
    guard(paths, _files_read(arguments), partial(_objection, arguments))


def guard_model(arguments: Namespace, *other_inputs: str) -> None:
    """Guard the output of a command that writes a model, which replaces only a model."""
    if arguments.output == "-":
        raise InputError("a model cannot go to standard output: name a file")
    _skip_earlier_runs(arguments, [arguments.output], _is_model)
    inputs = chain(_files_read(arguments), other_inputs)
    guard([arguments.output], inputs, lambda path: None if _is_model(path) else NOT_A_MODEL)


def refuse_inputs(arguments: Namespace, outputs: Sequence[str]) -> None:
    """Refuse only those outputs that the command reads, or that are the same file."""
    refuse_same_files(outputs, _files_read(arguments))


def _is_model(path: str) -> bool:
    return archive_kind(path) == "model"


def _skip_earlier_runs(arguments: Namespace, outputs: Sequence[str], is_own: Callable[[str], bool]) -> None:
    """An output that an earlier run left in a folder of documents is not one of the documents."""
    from gofast.io.reading import list_files

    if any(Path(name).is_dir() for name in getattr(arguments, "documents", ())) and (
        own := {Path(path).resolve() for path in outputs if has_content(path) and is_own(path)}
    ):
        found = ((name, file) for name in arguments.documents for file in list_files(name))
        arguments.documents = [file for name, file in found if file == name or Path(file).resolve() not in own]


def _files_read(arguments: Namespace) -> Iterator[str]:
    from gofast.io.reading import list_files

    for option in _FILE_OPTIONS.split():
        value = getattr(arguments, option, None)
        for name in filter(None, value if isinstance(value, list) else [value]):
            is_folder = option not in ("slim", "ranker") and Path(name).is_dir()
            for file in list_files(name) if is_folder else [name]:
                yield file
                if file.endswith(".txt") and option in ("documents", "fit_on"):
                    from gofast.corpus.formats.plain import subject_file

                    yield from map(str, filter(None, [subject_file(file)]))


def _objection(arguments: Namespace, path: str) -> str | None:
    """Results replace nothing that gofast reads. Documents replace others, but not by a slip of the shell."""
    if kind := archive_kind(path):
        return f"this is a gofast {kind}: write to another file"
    head = _head(path)
    if _RESULTS.match(head):
        return None
    for content, opening in _CURATED.items():
        if re.match(opening, head):
            return f"this holds {content}, which an output will not replace: name another file"
    command, following = arguments.command_line[0], _next_of_pattern(arguments, path)
    converts = command in ("convert", "fetch")
    if converts and not following:
        return None
    format, texts = _first_texts(path)
    may_be_own = converts or (command == "match" and format in ("bioc", "pubtator"))
    if texts and following:
        next_format, next_texts = _first_texts(following)
        if format == next_format and not (may_be_own and texts[0] in next_texts):
            problem = f"this looks like an input, as {following} is, that a pattern such as * has made the output"
            return f"{problem}: name another file, or delete this one first"
    if texts and not may_be_own and format != "plain":  # Any text at all passes for a plain document.
        return "this holds documents, which results will not replace: name another file"
    if command in ("suggest", "match", "genes") and _TABLE.match(head):  # Such as links, or a vocabulary.
        return "this holds a table that is not gofast's results: name another file, or delete this one first"
    return None


def _head(path: str) -> str:
    """The text at the top of a file, or of a workbook as gofast wrote it. It is empty if the file cannot be read."""
    from zipfile import BadZipFile, ZipFile

    from gofast.io.reading import open_source

    with suppress(InputError, OSError, BadZipFile, KeyError), open_source(path) as source:
        if not source.is_workbook:
            return source.head
        with ZipFile(path) as archive, archive.open("xl/worksheets/sheet1.xml") as xml:
            return re.sub("<[^>]*>", "", xml.read(8192).decode(errors="replace"))
    return ""


def _next_of_pattern(arguments: Namespace, path: str) -> str | None:
    """The input that follows the output, if the shell may have made both of one pattern, as in `-o p*.jsonl`."""

    def collated(name: str) -> str:
        return re.sub(r"[\W_]", "", name).casefold()

    inputs = getattr(arguments, "documents", None) or getattr(arguments, "sources", ())
    for word, following in pairwise(arguments.command_line):
        if word == path and following in inputs and Path(following).is_file():
            return following if path < following or collated(path) < collated(following) else None
    return None


def _first_texts(path: str) -> tuple[str, list[str]]:
    """The name of a file's format of documents, and their first texts. A list of PMIDs is not fetched."""
    from gofast.corpus.formats import format_of, pmids
    from gofast.corpus.formats.context import Context
    from gofast.io.reading import open_source

    name, texts = "", list[str]()
    with suppress(InputError, OSError), warnings.catch_warnings(action="ignore"), open_source(path) as source:
        format = format_of(source)
        name = format.read.__module__.rpartition(".")[2]
        found = (
            pmids.read_pmids(source) if format is pmids else (each.content for each in format.read(source, Context()))
        )
        texts.extend(" ".join(text.split()) for text in islice(found, _COMPARED) if text)
    return name, texts
