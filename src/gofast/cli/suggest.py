"""Rank codes for each document: by a trained model, or with only a vocabulary by the terms' names.

  gofast suggest papers.nbib --model mesh.gofast
  gofast suggest papers.ris --vocabulary go-basic.obo --top 5 --output codes.xlsx

Each row has the document, a code, its name, rank and score, and whether it is assigned: at or over its threshold.
A document with nothing to suggest gets a row with an empty code.
"""

from __future__ import annotations

from argparse import ArgumentParser, BooleanOptionalAction, Namespace
from pathlib import Path
from typing import TYPE_CHECKING

from gofast.cli.console import Console
from gofast.cli.inputs import add_documents, guard_outputs, load_documents
from gofast.cli.options import add_scorer, add_threads, load_scorer
from gofast.output.formats import SUGGESTION_FORMATS, choose_format

if TYPE_CHECKING:
    from gofast.core.scorer import Scorer


def configure(parser: ArgumentParser) -> None:
    add_documents(parser)
    add_scorer(parser)
    group = parser.add_argument_group("output")
    group.add_argument("-o", "--output", metavar="FILE", help="write here, not to standard output")
    group.add_argument(
        "--format", type=str.lower, choices=SUGGESTION_FORMATS, help="default: what the output's suffix says, else tsv"
    )
    group.add_argument(
        "--top", type=int, metavar="N", help="the best N codes (default: the best ten and every other assigned one)"
    )
    group.add_argument("--assigned-only", action="store_true", help="only the codes at or over their threshold")
    group.add_argument(
        "--reasons",
        action=BooleanOptionalAction,
        help="add the evidence: matched phrase, weightiest words, similar papers (default: only with no model)",
    )
    group = parser.add_argument_group("hierarchy")
    either = group.add_mutually_exclusive_group()
    either.add_argument("--most-specific", action="store_true", help="no code together with one of its descendants")
    either.add_argument("--ancestors", action="store_true", help="add every code above a suggested one")
    group.add_argument(
        "--slim",
        action="append",
        metavar="SLIM",
        help="map onto a slim: a subset such as goslim_generic, a vocabulary file, or one code; can repeat",
    )
    add_threads(parser)


def run(arguments: Namespace, console: Console) -> None:
    from gofast.output.suggestions import write_suggestions

    format = choose_format(arguments.output, arguments.format, SUGGESTION_FORMATS)
    guard_outputs(arguments, arguments.output)
    reasons = not arguments.model if arguments.reasons is None else arguments.reasons
    write_suggestions(
        _reshaped(load_scorer(arguments, console), arguments),
        load_documents(arguments, console),
        arguments.output,
        format,
        top=arguments.top,
        assigned_only=arguments.assigned_only,
        explain=reasons and format != "trec",
        threads=arguments.threads,
        progress=console,
    )


def _reshaped(scorer: Scorer, arguments: Namespace) -> Scorer:
    if not (arguments.slim or arguments.ancestors or arguments.most_specific):
        return scorer
    from gofast.output.reshaping import Reshaped
    from gofast.vocabulary import Vocabulary

    slim = arguments.slim and [Vocabulary.load(name) if Path(name).is_file() else name for name in arguments.slim]
    return Reshaped(scorer, slim=slim, ancestors=arguments.ancestors, most_specific=arguments.most_specific)
