"""Get citations from PubMed, by PMID, and write them as documents.

Requests are paced and retried. Each reply is cached, so a run that was stopped goes on where it was. Set NCBI_API_KEY
to go three times as fast. Only the PMIDs are sent.

Of an annotation file, every paper that it cites is fetched, unless --species or --evidence is given.

    gofast fetch 10021369 9867817
    gofast fetch pmids.txt --output citations.jsonl
    gofast fetch --annotations human.gaf.gz --output citations.jsonl.gz
"""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from itertools import chain
from pathlib import Path

from gofast.cli import inputs
from gofast.cli.console import Console
from gofast.cli.convert import add_output
from gofast.core.errors import InputError


def configure(parser: ArgumentParser) -> None:
    parser.add_argument(
        "sources",
        nargs="*",
        metavar="PMIDS",
        help="PMIDs, or files that have them: lists, tables, documents or annotations; - is standard input",
    )
    add_output(parser)
    parser.add_argument("--refresh", action="store_true", help="fetch again what is in the cache")
    inputs.add_skip_retracted(parser)
    inputs.add_human_indexed(parser)
    inputs.add_annotations(parser)


def run(arguments: Namespace, console: Console) -> None:
    from gofast.corpus.fetching import fetch_documents
    from gofast.corpus.formats.context import Context, summary
    from gofast.io.reading import as_pmid
    from gofast.output.documents import write_documents

    if not arguments.sources and not arguments.annotations:
        raise InputError("give PMIDs, a file of them, or --annotations")
    inputs.guard_outputs(arguments, arguments.output)
    ids = dict.fromkeys(_ids(arguments, console))
    pmids = [pmid for pmid in map(as_pmid, ids) if pmid]
    if not pmids:
        raise InputError("there are no PMIDs to fetch" + (f": the ids are like {next(iter(ids))!r}" if ids else ""))
    if others := [name for name in ids if not as_pmid(name)]:
        console.say(f"gofast: warning: left out {len(others):,} id(s) that are not PMIDs, such as {others[0]!r}")
    context = Context(arguments.human_indexed, arguments.skip_retracted)
    documents = fetch_documents(pmids, refresh=arguments.refresh, progress=console, context=context)
    first = next(documents, None)
    if first is None:
        raise InputError(f"there are no documents: {summary(context.counts) or 'PubMed has none of these PMIDs'}")
    write_documents(chain([first], documents), arguments.output, arguments.format, progress=console)
    if context.counts:
        console.note(summary(context.counts))


def _ids(arguments: Namespace, console: Console) -> Iterator[str]:
    from gofast.corpus.fetching import cited_ids
    from gofast.corpus.formats.pmids import pmids_in

    for word in arguments.sources:
        if word == "-" or Path(word).exists():
            yield from cited_ids(word)
        elif typed := pmids_in(word):
            yield from typed
        else:
            raise InputError(f"{word} is neither a PMID nor a file")
    if not arguments.species and not arguments.evidence:
        for path in arguments.annotations or ():
            yield from cited_ids(path, holds_annotations=True)
        return
    arguments.evidence = arguments.evidence or ["all"]
    if annotations := inputs.load_annotations(arguments, console):
        yield from annotations.documents
