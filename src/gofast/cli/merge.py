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
    from gofast.model.sharding import find_prepared, merge
    from gofast.model.solving import Resources
    from gofast.svm.running import checkpoints_of, clear_checkpoints
    from gofast.svm.running.shards import open_shards

    shards = open_shards(arguments.shards)
    prepared = find_prepared(shards)
    guard_model(arguments, str(prepared), *(str(shard.path) for shard in shards))
    folder = checkpoints_of(arguments.output)
    merge(prepared, shards, Resources(arguments.threads, console, folder)).save(arguments.output)
    clear_checkpoints(folder)
    console.note(f"wrote {arguments.output}; the shards and {prepared} can be deleted")
