"""Refusing, before any work, an output that cannot be written or that would destroy a file of the user's."""

import re
import warnings
from argparse import Namespace
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice, pairwise
from pathlib import Path

from gofast.core.errors import InputError
from gofast.io.saving import check_writable, refuse_overwriting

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
_COMPARED = 100  # Documents, to tell whether one file was made from another.


def guard_outputs(arguments: Namespace, output: str | None, *others: str | None) -> None:
    """Guard a command's output, for which None is standard output, and the other files that it was asked for."""
    paths = [output or "-", *filter(None, others)]
    if paths[0] != "-" and getattr(arguments, "format", None) in ("xc", "libsvm"):
        paths += [f"{output}.{table}.tsv" for table in _MATRIX_TABLES]
    replaced = [path for path in paths if _has_content(path)]
    results = list(filter(_holds_results, replaced))
    refuse_inputs(arguments, paths, earlier=results)
    for path in paths:
        if path != "-":
            check_writable(path)
        if path in replaced and path not in results:
            _refuse_sources(arguments, path)


def guard_model(arguments: Namespace, *other_inputs: str) -> None:
    """Guard the output of a command that writes a model, which replaces only a model."""
    from gofast.io.archive import is_archive, kind_of

    path = arguments.output
    if path == "-":
        raise InputError("a model cannot go to standard output: name a file")
    is_model = is_archive(path) and kind_of(path) in ("model", None)
    refuse_inputs(arguments, [path], earlier=[path] * is_model)
    refuse_overwriting([path], other_inputs)
    check_writable(path)
    if _has_content(path) and not is_model:
        raise InputError.at(path, None, "this is not a model, so a model will not replace it: name another file")


def refuse_inputs(arguments: Namespace, outputs: Sequence[str], earlier: Sequence[str] = ()) -> None:
    """Refuse outputs that the command reads, or that are the same file.

    `earlier` are those that hold an earlier run's results. Such a file is no part of a folder of documents.
    """
    own = {Path(path).resolve() for path in earlier}
    if own and any(Path(name).is_dir() for name in getattr(arguments, "documents", ())):
        from gofast.io.reading import list_files

        arguments.documents = [
            file
            for name in arguments.documents
            for file in list_files(name)
            if file == name or Path(file).resolve() not in own
        ]
    # No file that is read can be a new one, and a large folder is slow to list.
    exists = any(Path("/dev/stdout" if path == "-" else path).is_file() for path in outputs)
    refuse_overwriting(outputs, _files_read(arguments) if exists else ())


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


def _has_content(path: str) -> bool:
    return path != "-" and Path(path).is_file() and Path(path).stat().st_size > 0


def _holds_results(path: str) -> bool:
    from gofast.io.reading import open_source

    with suppress(InputError, OSError), open_source(path) as source:
        return bool(_RESULTS.match(_first_cells(path) if source.is_workbook else source.head))
    return False


def _first_cells(workbook: str) -> str:
    """The text at the top of a workbook as gofast wrote it. One that a spreadsheet has saved keeps it elsewhere."""
    from zipfile import BadZipFile, ZipFile

    with suppress(BadZipFile, KeyError), ZipFile(workbook) as archive, archive.open("xl/worksheets/sheet1.xml") as xml:
        return re.sub("<[^>]*>", "", xml.read(8192).decode(errors="replace"))
    return ""


def _refuse_sources(arguments: Namespace, path: str) -> None:
    """Results replace nothing that gofast reads. Documents replace others, but not by a slip of the shell."""
    from gofast.io.archive import is_archive, kind_of
    from gofast.io.reading import open_source

    if is_archive(path):
        raise InputError.at(path, None, f"this is a gofast {kind_of(path) or 'model'}: write to another file")
    content = None
    with suppress(InputError, OSError), warnings.catch_warnings(action="ignore"), open_source(path) as source:
        content = next((name for name, opening in _CURATED.items() if re.match(opening, source.head)), None)
    if content:
        raise InputError.at(path, None, f"this holds {content}, which an output will not replace: name another file")
    command, following = arguments.command_line[0], _next_of_pattern(arguments, path)
    converts = command in ("convert", "fetch")
    if converts and not following:
        return
    format, texts = _first_texts(path)
    may_be_own = converts or (command == "match" and format in ("bioc", "pubtator"))
    if texts and following:
        next_format, next_texts = _first_texts(following)
        if format == next_format and not (may_be_own and texts[0] in next_texts):
            problem = f"this looks like an input, as {following} is, that a pattern such as * has made the output"
            raise InputError.at(path, None, f"{problem}: name another file, or delete this one first")
    if texts and not may_be_own and format != "plain":  # Any text at all passes for a plain document.
        raise InputError.at(path, None, "this holds documents, which results will not replace: name another file")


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
