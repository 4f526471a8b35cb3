"""Join the shards of a training run into one model, the same as an unbroken run's.

  gofast train DOCS... --output mesh.gofast --shard 1/2
  gofast train DOCS... --output mesh.gofast --shard 2/2
  gofast merge mesh.gofast.shard-* --output mesh.gofast

Shards that are missing, repeated or from other data or settings are named, and nothing is written.
"""

from argparse import ArgumentParser, Namespace

from gofast.cli.console import Console
from gofast.cli.options import add_threads
from gofast.cli.outputs import guard_model


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("shards", nargs="+", metavar="SHARD", help="the shards' files, or the --output that they had")
    parser.add_argument("-o", "--output", required=True, metavar="MODEL", help="the model file to write")
    add_threads(parser)


def run(arguments: Namespace, console: Console) -> None:
    from gofast.model import Model
    from gofast.model.prepared import Prepared
    from gofast.svm.running import Resources, checkpoints_of, clear_checkpoints
    from gofast.svm.running.shards import find_prepared, open_shards

    shards = open_shards(arguments.shards)
    archive = find_prepared(shards)
    guard_model(arguments, str(archive.path), *(str(shard.path) for shard in shards))
    folder = checkpoints_of(arguments.output)
    resources = Resources(arguments.threads, console, folder)
    Model.from_prepared(Prepared.from_archive(archive), resources, shards).save(arguments.output)
    clear_checkpoints(folder)
    console.note(f"wrote {arguments.output}; the shards and {archive.path} can be deleted")
