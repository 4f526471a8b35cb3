"""Find where a vocabulary's terms are mentioned.

  gofast match papers.nbib --vocabulary go-basic.obo
  gofast match papers.xml.gz --vocabulary desc2025.xml --within C --format pubtator

Each row has the document, a code and its name, the vocabulary's synonym, the words that matched, their offsets, and
the cost of any edits. Offsets count characters from 0, over the title, one separator and the abstract.
A document with no match gets a row with an empty code.
"""

from argparse import ArgumentParser, Namespace

from gofast.cli.console import Console
from gofast.cli.inputs import add_documents, add_vocabulary, load_documents
from gofast.cli.options import add_threads, add_within, listed
from gofast.cli.outputs import guard_outputs
from gofast.output.formats import MATCH_FORMATS, choose_format


def configure(parser: ArgumentParser) -> None:
    add_documents(parser)
    add_vocabulary(parser, required=True)
    add_within(parser)
    group = parser.add_argument_group("matching")
    group.add_argument(
        "--matcher",
        choices=("default", "paper", "exact"),
        default="default",
        help="paper: Ruch's rules, with every overlapping match; exact: no edits and no variants",
    )
    group.add_argument("--max-cost", type=int, metavar="N", help="0 allows no edits (default: 2)")
    group.add_argument("--window", type=int, metavar="N", help="the most words that a match may span (default: any)")
    group.add_argument(
        "--synonyms",
        action="append",
        metavar="SCOPES",
        help="some of exact, narrow, related and broad, with commas between; or none (default: all but broad)",
    )
    group.add_argument("--overlaps", action="store_true", default=None, help="also the matches inside better ones")
    group = parser.add_argument_group("output")
    group.add_argument("-o", "--output", metavar="FILE", help="write here, not to standard output")
    group.add_argument(
        "--format", type=str.lower, choices=MATCH_FORMATS, help="default: what the output's suffix says, else tsv"
    )
    add_threads(parser)


def run(arguments: Namespace, console: Console) -> None:
    from msgspec.structs import replace

    from gofast.lexical import MATCHERS, Matcher
    from gofast.output.matches import write_matches

    format = choose_format(arguments.output, arguments.format, MATCH_FORMATS)
    guard_outputs(arguments, arguments.output)
    changes = {
        name: value for name in ("max_cost", "window", "overlaps") if (value := getattr(arguments, name)) is not None
    }
    if arguments.synonyms:
        changes["scopes"] = tuple(scope.upper() for scope in listed(arguments.synonyms) if scope != "none")
    settings = replace(MATCHERS[arguments.matcher], **changes)
    matcher = Matcher.load(arguments.vocabulary, settings, within=arguments.within or (), progress=console)
    documents = load_documents(arguments, console)
    write_matches(matcher, documents, arguments.output, format, threads=arguments.threads, progress=console)
