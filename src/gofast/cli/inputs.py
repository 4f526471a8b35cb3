"""The options that name a command's inputs, and the calls that read them."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace, _ArgumentGroup
from collections.abc import Iterator
from typing import TYPE_CHECKING

from gofast.cli.console import Console
from gofast.cli.outputs import guard_outputs as guard_outputs

if TYPE_CHECKING:
    from gofast.corpus import Document
    from gofast.corpus.annotations import Annotations
    from gofast.vocabulary import Vocabulary


def add_documents(parser: ArgumentParser) -> None:
    parser.add_argument(
        "documents", nargs="+", metavar="DOCS", help="files or folders of documents or PMIDs; - is standard input"
    )
    add_skip_retracted(parser)
    parser.add_argument(
        "--first-feature", type=int, choices=(0, 1), help="the first feature id in matrix files that have no header"
    )


def add_skip_retracted(parser: ArgumentParser) -> None:
    parser.add_argument("--skip-retracted", action="store_true", help="leave out papers that have been retracted")


def add_human_indexed(parser: ArgumentParser | _ArgumentGroup) -> None:
    parser.add_argument("--human-indexed", action="store_true", help="no headings that a machine assigned")


def add_vocabulary(
    parser: ArgumentParser,
    required: bool = False,
    help: str = "the codes, as OBO, OBO Graph JSON, MeSH descriptor XML, SKOS or a table",
) -> None:
    """Several groups of options need this one, so it may be asked for twice."""
    if "--vocabulary" not in parser._option_string_actions:
        parser.add_argument("--vocabulary", metavar="FILE", required=required, help=help)


def add_annotations(parser: ArgumentParser) -> None:
    group = parser.add_argument_group("annotations")
    group.add_argument(
        "--annotations",
        action="append",
        metavar="FILE",
        help="GAF, GPAD, gene2go, a table of documents and codes, or a review's decisions; can repeat",
    )
    group.add_argument(
        "--species", action="append", metavar="NAME", help="only this species, by name or NCBI taxon (default: all)"
    )
    group.add_argument(
        "--evidence",
        action="append",
        metavar="CODES",
        help="evidence codes or groups, with commas between: experimental (the default), high-throughput, author, "
        "phylogenetic, computational, curator, electronic, all",
    )


def add_labels(parser: ArgumentParser) -> None:
    add_annotations(parser)
    group = parser.add_argument_group("labels")
    group.add_argument("--major", action="store_true", help="only the headings that PubMed marks as major topics")
    add_human_indexed(group)
    group.add_argument(
        "--exclude", action="append", metavar="CODE", help="drop this label, such as GO:0005515; can repeat"
    )


def load_documents(arguments: Namespace, console: Console) -> Iterator[Document]:
    from gofast.corpus import read_documents
    from gofast.corpus.formats.matrix import numbered_from

    documents = read_documents(
        arguments.documents,
        threads=getattr(arguments, "threads", None),
        human_indexed=getattr(arguments, "human_indexed", False),
        skip_retracted=arguments.skip_retracted,
        progress=console,
    )
    first_feature = getattr(arguments, "first_feature", None)
    return documents if first_feature is None else numbered_from(documents, first_feature)


def load_vocabulary(arguments: Namespace, console: Console) -> Vocabulary | None:
    """The vocabulary that --vocabulary names. It is read once, however often it is asked for."""
    if arguments.vocabulary is not None and "loaded_vocabulary" not in arguments:
        from gofast.vocabulary import Vocabulary

        with console.step("Reading the vocabulary"):
            vocabulary = arguments.loaded_vocabulary = Vocabulary.load(arguments.vocabulary)
        console.note(f"{arguments.vocabulary}: {vocabulary.summary()}")
    return getattr(arguments, "loaded_vocabulary", None)


def load_annotations(arguments: Namespace, console: Console, keep_genes: bool = False) -> Annotations | None:
    from gofast.core.errors import InputError

    if not arguments.annotations:
        if arguments.species or arguments.evidence:
            raise InputError("--species and --evidence filter an annotation file: give one with --annotations")
        return None
    from gofast.corpus.annotations import read_annotations

    return read_annotations(
        arguments.annotations,
        species=arguments.species or (),
        evidence=arguments.evidence or (),
        keep_genes=keep_genes,
        progress=console,
    )


def load_labelled(
    arguments: Namespace,
    console: Console,
    vocabulary: Vocabulary | None,
    *,
    annotations: Annotations | None = None,
    keep_unlabelled: bool = False,
    keep_rejecting: bool = False,
) -> Iterator[Document]:
    """The documents with their labels. Pass `annotations` if they have been loaded already."""
    from gofast.corpus.labelled import labelled

    annotations = annotations or load_annotations(arguments, console)
    return labelled(
        load_documents(arguments, console),
        annotations,
        vocabulary,
        major_only=arguments.major,
        exclude=arguments.exclude or (),
        keep_unlabelled=keep_unlabelled,
        keep_rejecting=keep_rejecting,
        progress=console,
    )
