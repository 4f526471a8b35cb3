"""Train a model from labelled documents: one exact SVM for each code, and its threshold.

  gofast train pubmed25n0001.xml.gz --vocabulary desc2025.xml --output mesh.gofast
  gofast train papers.jsonl --annotations goa_human.gaf.gz --vocabulary go-basic.obo --output go.gofast

Labels come from --annotations, or else from the documents. A document with none is left out: it is not a negative.
One with only rejections is a negative for those codes alone.
A vocabulary is optional. It gives the codes their names and hierarchy, and brings old labels up to date.

Finished blocks of codes are kept in MODEL.blocks until the model is written: if the command is stopped, run it again.
"""

from argparse import ArgumentParser, Namespace
from contextlib import nullcontext
from typing import TYPE_CHECKING

from gofast.cli.console import Console
from gofast.cli.inputs import add_documents, add_labels, add_vocabulary, load_labelled, load_vocabulary
from gofast.cli.options import add_threads, add_training, training_settings
from gofast.cli.outputs import guard_model
from gofast.model.settings import TrainingSettings

if TYPE_CHECKING:
    from gofast.model.prepared import Prepared


def configure(parser: ArgumentParser) -> None:
    add_documents(parser)
    parser.add_argument("-o", "--output", required=True, metavar="MODEL", help="the model file to write")
    add_vocabulary(parser)
    add_labels(parser)
    add_training(parser)
    add_threads(parser)
    group = parser.add_argument_group("many machines").add_mutually_exclusive_group()
    group.add_argument("--scheduler", metavar="ADDRESS", help="solve on this Dask scheduler's workers")
    group.add_argument("--shard", metavar="I/N", help="solve share I of N into MODEL.shard-I-of-N, for `gofast merge`")
    group.add_argument("--prepare", action="store_true", help="only prepare the text, ahead of the shards")


def run(arguments: Namespace, console: Console) -> None:
    settings = TrainingSettings(**training_settings(arguments))
    guard_model(arguments)
    if arguments.shard is not None or arguments.prepare:
        _train_shard(arguments, settings, console)
    else:
        _train_whole(arguments, settings, console)


def _inputs(arguments: Namespace) -> list[str]:
    return [*arguments.documents, *(arguments.annotations or ()), *filter(None, [arguments.vocabulary])]


def _prepare(arguments: Namespace, settings: TrainingSettings, console: Console) -> "Prepared":
    from gofast.model.prepared import prepare

    vocabulary = load_vocabulary(arguments, console)
    documents = load_labelled(arguments, console, vocabulary, keep_rejecting=True)
    return prepare(documents, vocabulary, settings, arguments.threads, console)


def _train_whole(arguments: Namespace, settings: TrainingSettings, console: Console) -> None:
    from gofast.model import Model
    from gofast.svm.running import Resources, checkpoints_of, clear_checkpoints, connect

    folder = checkpoints_of(arguments.output)
    with nullcontext() if arguments.scheduler is None else connect(arguments.scheduler) as client:
        resources = Resources(arguments.threads, console, folder, client)
        model = Model.from_prepared(_prepare(arguments, settings, console), resources)
    model.save(arguments.output)
    clear_checkpoints(folder)
    console.note(f"wrote {arguments.output}")


def _train_shard(arguments: Namespace, settings: TrainingSettings, console: Console) -> None:
    from gofast.model.prepared import Prepared
    from gofast.svm.running import Resources
    from gofast.svm.running.prepared_file import open_prepared, prepare_once, prepared_path
    from gofast.svm.running.shards import Shard, solve_shard

    shard = None if arguments.prepare else Shard.parse(arguments.shard)
    unrelated = {"output", "threads", "shard", "prepare", "quiet", "run", "command_line"}
    options = {name: value for name, value in vars(arguments).items() if name not in unrelated}
    path = prepared_path(arguments.output, _inputs(arguments), options)
    prepare_once(path, lambda: _prepare(arguments, settings, console).parts(), console)
    if shard:
        prepared = Prepared.from_archive(archive := open_prepared(path))
        job = prepared.settings.job(prepared.X, prepared.rejections)
        solve_shard(shard, archive, job, prepared.positives, arguments.output, Resources(arguments.threads, console))
