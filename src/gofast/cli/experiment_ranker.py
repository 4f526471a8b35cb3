"""Repeat Ruch's study: the term matcher, the vector space, their fusion, synonyms and noun phrases.

  gofast experiment ranker citations.jsonl.gz --vocabulary descriptors.tsv.gz --output study
  gofast experiment ranker papers.jsonl --annotations human.gaf.gz --vocabulary go-basic.obo --exclude GO:0005515 -o go

The last row of table 5 is gofast's default ranker.
"""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from typing import TYPE_CHECKING

from gofast.cli import inputs
from gofast.cli.console import Console
from gofast.cli.experiment import add_study_group
from gofast.cli.options import listed

if TYPE_CHECKING:
    from gofast.experiments.report import Report


def configure(parser: ArgumentParser) -> None:
    group = add_study_group(parser)
    group.add_argument(
        "--table",
        action="append",
        metavar="N",
        help="can repeat (default: all). 2: each module; 3: the same for GO; 4: fusion; 5: synonyms and noun phrases",
    )
    group.add_argument("--tuning", type=int, default=500, metavar="N", help="most documents to tune on (default: 500)")
    group.add_argument("--test", type=int, default=1000, metavar="N", help="most documents to test on (default: 1000)")
    group.add_argument(
        "--save-ranker", metavar="FILE", help="refit the default ranker on the tuning documents, for `--ranker FILE`"
    )


def study(arguments: Namespace, console: Console) -> Report:
    from gofast.experiments.ranker.study import Settings, run_study, split
    from gofast.lexical.ranker.tuning import tune
    from gofast.lexical.settings import save_settings

    hierarchies = tuple(arguments.hierarchy or ())
    settings = Settings(hierarchies, listed(arguments.table), arguments.tuning, arguments.test, arguments.seed)
    inputs.guard_outputs(arguments, arguments.save_ranker)
    vocabulary = inputs.load_vocabulary(arguments, console)
    assert vocabulary is not None
    documents = list(inputs.load_labelled(arguments, console, vocabulary))
    if arguments.save_ranker:
        tuning, _ = split(documents, vocabulary, settings)
        save_settings(tune(vocabulary, tuning, within=hierarchies, threads=arguments.threads), arguments.save_ranker)
    return run_study(documents, vocabulary, settings, threads=arguments.threads, progress=console)
