"""Score suggestions against known labels.

  gofast evaluate test.jsonl --model mesh.gofast                       a model, on documents that it has not seen
  gofast evaluate test.jsonl --vocabulary go-basic.obo                 the ranker, which needs no training
  gofast evaluate all.jsonl --vocabulary desc.xml --folds 5            training, by cross-validation
  gofast evaluate all.jsonl --vocabulary desc.xml --split-date 2020    training on the past, tested on what followed
  gofast evaluate test.jsonl --suggestions other.tsv                   another tool

Labels come from --annotations, or else from the documents.
"""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from dataclasses import asdict
from typing import TYPE_CHECKING, Any

from gofast.cli.console import Console
from gofast.cli.inputs import (
    add_documents,
    add_labels,
    guard_outputs,
    load_annotations,
    load_documents,
    load_vocabulary,
)
from gofast.cli.options import add_scorer, add_threads, add_training, load_scorer, training_settings
from gofast.core.errors import InputError
from gofast.model.settings import TrainingSettings
from gofast.output.formats import TABLE_FORMATS, choose_format, open_output

if TYPE_CHECKING:
    from gofast.core.scorer import Scorer
    from gofast.corpus import Document
    from gofast.evaluation import Report


def configure(parser: ArgumentParser) -> None:
    add_documents(parser)
    add_scorer(parser)
    group = parser.add_argument_group("other things to evaluate")
    group.add_argument("--folds", type=int, metavar="K", help="train K times, and test each document once")
    group.add_argument(
        "--split-date",
        metavar="DATE",
        help="test on documents from this YYYY, YYYY-MM or YYYY-MM-DD on; "
        "without --model, --suggestions or --ranker, train on the earlier ones",
    )
    group.add_argument("--suggestions", metavar="FILE", help="saved suggestions: a table, JSON Lines or a TREC run")
    group.add_argument(
        "--min-score", type=float, metavar="X", help="with --suggestions: those that score at least X are assigned"
    )
    group = parser.add_argument_group("measures")
    group.add_argument(
        "--at", type=int, action="append", metavar="K", help="a ranking cut-off; can repeat (default: 1, 5, 10, 15, 20)"
    )
    group.add_argument("--without-check-tags", action="store_true", help="leave out Humans, Female and their kind")
    group.add_argument("--hierarchical", action="store_true", help="also score with all ancestors added")
    group.add_argument("--relaxed", action="store_true", help="also accept ancestors 1 to 5 levels above a label")
    group.add_argument("--intervals", action="store_true", help="add 95%% confidence intervals")
    group = parser.add_argument_group("output")
    group.add_argument("--json", action="store_true", help="write JSON, as an output named .json does")
    group.add_argument("-o", "--output", metavar="FILE", help="write here, not to standard output")
    group.add_argument("--per-code", metavar="FILE", help="also write a table of each code's results")
    group.add_argument("--qrels", metavar="FILE", help="also write the labels that counted, for trec_eval")
    add_labels(parser)
    add_training(parser)
    add_threads(parser)


def run(arguments: Namespace, console: Console) -> None:
    import json

    guard_outputs(arguments, arguments.output, arguments.per_code, arguments.qrels)
    choose_format(arguments.per_code, None, TABLE_FORMATS)  # Now, so that a mistake in a name does not cost the work.
    report = _evaluate(arguments, console)
    as_json = arguments.json or (arguments.output or "").lower().endswith(".json")
    with open_output(arguments.output) as file:
        file.write(f"{json.dumps(report.as_dict(), indent=2) if as_json else report}\n".encode())
    if arguments.per_code:
        from gofast.output.tables import open_table

        with open_table(arguments.per_code, report.CODE_COLUMNS) as table:
            table.write_rows(report.by_code())
    if arguments.qrels:
        from gofast.output.trec import write_qrels

        with open_output(arguments.qrels) as file:
            write_qrels(file, report.known_codes())


def _trains(arguments: Namespace) -> bool:
    given = arguments.model or arguments.ranker or arguments.suggestions
    return not given and (arguments.folds is not None or arguments.split_date is not None)


def _check_choices(arguments: Namespace) -> None:
    subjects = {
        "--model": arguments.model,
        "--suggestions": arguments.suggestions,
        "--ranker": arguments.ranker,
    }
    chosen = [name for name, value in (subjects | {"--folds": arguments.folds}).items() if value is not None]
    chosen += ["--split-date"] * ("--folds" in chosen and arguments.split_date is not None)
    if len(chosen) > 1:
        raise InputError(f"{chosen[0]} and {chosen[1]} are different evaluations: choose one")
    if arguments.min_score is not None and not arguments.suggestions:
        raise InputError("--min-score goes with --suggestions; a model has its own thresholds")
    if not _trains(arguments) and training_settings(arguments) != asdict(TrainingSettings(exclude=arguments.exclude)):
        raise InputError("nothing is trained here, so the options of training would have no effect: see --folds")
    if not (chosen or arguments.vocabulary or arguments.split_date):
        raise InputError("say what to evaluate: --model, --vocabulary, --folds, --split-date or --suggestions")


def _evaluate(arguments: Namespace, console: Console) -> Report:
    _check_choices(arguments)
    from gofast import evaluation

    documents, date = load_documents(arguments, console), arguments.split_date
    options: dict[str, Any] = {
        "annotations": load_annotations(arguments, console),
        "major_only": arguments.major,
        "progress": console,
        "cutoffs": arguments.at or evaluation.Measures.cutoffs,
        "exclude": arguments.exclude or (),
        "within": arguments.within or (),
    }
    options |= {name: vars(arguments)[name] for name in ("without_check_tags", "hierarchical", "relaxed", "intervals")}
    if arguments.suggestions:
        options |= {"vocabulary": load_vocabulary(arguments, console), "threshold": arguments.min_score}
        return evaluation.evaluate_file(arguments.suggestions, documents, since=date, **options)
    options["threads"] = arguments.threads
    if not _trains(arguments):
        return evaluation.evaluate(load_scorer(arguments, console), documents, since=date, **options)
    vocabulary = options["vocabulary"] = load_vocabulary(arguments, console)

    def train(training: list[Document]) -> Scorer:
        from gofast.model import Model

        return Model.train(training, vocabulary, threads=arguments.threads, **training_settings(arguments))

    if date is None:
        return evaluation.cross_validate(train, documents, arguments.folds, **options)
    return evaluation.evaluate_by_date(train, documents, date, **options)
