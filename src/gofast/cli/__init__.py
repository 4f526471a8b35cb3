"""The `gofast` command. Each subcommand is the module of its name here, imported only when it runs.

Such a module has `configure(parser)` and `run(arguments, console)`, and its docstring is its help.
"""

import argparse
import gc
import os
import signal
import sys
import warnings
from collections.abc import Sequence
from importlib import import_module

from gofast import __version__
from gofast.cli.console import Console
from gofast.core.errors import GofastError

COMMANDS = {
    "demo": "train, evaluate and suggest on a small built-in sample",
    "train": "train a model from labelled documents",
    "suggest": "rank codes for each document",
    "evaluate": "score suggestions against known labels",
    "match": "find where a vocabulary's terms are mentioned",
    "review": "write a page for accepting or rejecting suggestions",
    "serve": "answer suggestions over HTTP",
    "genes": "rank codes for genes from the papers linked to them",
    "experiment": "repeat either paper's study on your data",
    "convert": "write documents as gofast reads them",
    "fetch": "get citations from PubMed",
    "download": "get GO, a species' annotations or MeSH",
    "merge": "join the shards of a training run into a model",
    "info": "describe a model, a vocabulary or this installation",
}


def parse(words: Sequence[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="gofast",
        description="Assign Gene Ontology, MeSH or any other codes to scientific literature.",
        epilog="Start with `gofast demo`. `gofast COMMAND --help` explains a command.",
    )
    parser.add_argument("--version", action="version", version=f"gofast {__version__}")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for name, summary in COMMANDS.items():
        command = commands.add_parser(name, help=summary, formatter_class=argparse.RawDescriptionHelpFormatter)
        if words and words[0] == name:
            module = import_module(f"gofast.cli.{name}")
            command.description = module.__doc__
            module.configure(command)
            command.add_argument("-q", "--quiet", action="store_true", help="print no progress and no counts")
            command.set_defaults(run=module.run, command_line=list(words))
    return parser.parse_args(words or ["--help"])


def main(words: Sequence[str] | None = None) -> int:
    """Run a command and return its exit status. An expected failure becomes one line on standard error."""
    console = Console()
    try:
        arguments = parse(sys.argv[1:] if words is None else words)
        console.quiet = arguments.quiet
        with warnings.catch_warnings():
            warnings.showwarning = lambda message, *_: console.say(f"gofast: warning: {message}")
            arguments.run(arguments, console)
        sys.stdout.flush()
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # Or Python's last flush would complain.
        return 128 + signal.SIGPIPE
    except KeyboardInterrupt:
        console.say("gofast: interrupted")
        return 128 + signal.SIGINT
    except GofastError as error:
        console.say(f"gofast: {error}")
        return 1
    except OSError as error:
        console.say(f"gofast: {error.filename}: {error.strerror}" if error.filename else f"gofast: {error}")
        return 1
    except MemoryError:
        console.say("gofast: out of memory")
        return 1
    return 0


def script() -> int:
    """`main` for a process of its own, which it may set up to suit itself."""
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # Or importing numpy starts a thread for each core, unused.
    # Imports and vocabularies make many objects and few cycles. Searching them is a fifth of a short command.
    gc.set_threshold(200_000)
    status = main()
    gc.freeze()  # Nor need they be searched on the way out.
    return status
