"""Options that several commands share: threads, how to train, and what to score with."""

from __future__ import annotations

from argparse import ArgumentParser, ArgumentTypeError, Namespace
from dataclasses import fields
from typing import TYPE_CHECKING, Any

from gofast.cli.console import Console
from gofast.cli.inputs import add_vocabulary, load_vocabulary
from gofast.core.errors import InputError
from gofast.model.settings import AVERAGES, GROUPINGS, METHODS, SELECTIONS, TrainingSettings

if TYPE_CHECKING:
    from gofast.core.scorer import Scorer


def add_threads(parser: ArgumentParser) -> None:
    parser.add_argument("--threads", type=int, metavar="N", help="default: all the cores that this process may use")


def add_training(parser: ArgumentParser) -> None:
    group = parser.add_argument_group("training")

    def option(flag: str, help: str, **details: Any) -> None:
        default = getattr(TrainingSettings, details.setdefault("dest", flag.lstrip("-").replace("-", "_")))
        shown = "" if default is None or isinstance(default, bool) else f" (default: {default})"
        group.add_argument(flag, default=default, help=help + shown, **details)

    option("--method", "what to train", type=str.lower, choices=METHODS)
    option("--min-documents", "train only the codes with at least N documents", type=int, metavar="N")
    option("--weighting", "the words' SMART weighting, such as ltc", metavar="XYZ")
    option(
        "--select",
        "use only frequent words, or each code's best by chi-squared or Z",
        type=str.lower,
        choices=SELECTIONS,
    )
    option("--words", "how many words chi2 and z choose for each code", type=int, metavar="N")
    option("--threshold", f"one for each {', '.join(GROUPINGS[:-1])}; single; or a fixed score", type=_threshold)
    option("--threshold-for", "the F that thresholds maximise: over decisions, or over codes", choices=AVERAGES)
    option("--threshold-folds", "for svm: choose thresholds by K inner folds, not an estimate", type=int, metavar="K")
    option(
        "--prune",
        "then drop weights up to this size; 0 keeps all (default: 0.05 for abstracts)",
        type=float,
        metavar="X",
    )
    option("-C", "the price of a margin error (default: 1 / mean norm^2, as SVM Light)", type=float, metavar="X")
    option("--cost-factor", "multiplies C for the positives", type=float, metavar="X")
    option("--no-bias", "fix every SVM's bias at 0", dest="bias", action="store_false")
    option("--tolerance", "the solver's stopping tolerance", dest="tol", type=float, metavar="X")
    option("--max-iterations", "the most passes over a code's documents", type=int, metavar="N")
    option("--keep-words", "store the training documents' words in readable form, not as hashes", action="store_true")
    option("--keep-ids", "name similar training documents by any id, not only by PMID or DOI", action="store_true")


def _threshold(text: str) -> str | float:
    try:
        return text.lower() if text.lower() in GROUPINGS else float(text)
    except ValueError:
        raise ArgumentTypeError(f"expected {', '.join(GROUPINGS)} or a number; got {text!r}") from None


def training_settings(arguments: Namespace) -> dict[str, Any]:
    return {field.name: getattr(arguments, field.name) for field in fields(TrainingSettings)}


def add_scorer(parser: ArgumentParser) -> None:
    parser.add_argument("--model", metavar="MODEL", help="a model from `gofast train`")
    add_vocabulary(parser, help="alone: rank its terms, with no training. With a model: a newer release to map onto")
    parser.add_argument(
        "--ranker",
        metavar="NAME",
        help="rank with no model, by these settings: default, paper, or a file from `gofast experiment ranker`",
    )
    add_within(parser)


def add_within(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--within",
        action="append",
        metavar="PART",
        help="only codes in this aspect, branch or slim, or under this code or tree number; can repeat",
    )


def load_scorer(arguments: Namespace, console: Console) -> Scorer:
    within = arguments.within or ()
    if arguments.model and arguments.ranker:
        raise InputError("--model and --ranker are different ways to suggest: choose one")
    if arguments.model:
        from gofast.model import Model

        model = Model.load(arguments.model)
        if vocabulary := load_vocabulary(arguments, console):
            return model.on_release(vocabulary, within=within, progress=console)
        return model.only(model.vocabulary.select(within)) if within else model
    if not arguments.vocabulary:
        raise InputError("give a trained --model, or a --vocabulary whose terms to rank")
    from gofast.lexical import Ranker

    return Ranker.load(arguments.vocabulary, arguments.ranker or "default", within=within, progress=console)


def listed(values: list[str] | None) -> tuple[str, ...]:
    """The values of an option that can repeat, and can list several with commas between."""
    return tuple(value for listed in values or () for value in listed.lower().replace(",", " ").split())
