"""Train, evaluate and suggest on a small built-in sample.

The sample's abstracts are model-written and model-labelled, with real Gene Ontology ids. Its scores show that
gofast works, not how well it does on real papers.
"""

import shlex
import shutil
from argparse import ArgumentParser, Namespace
from contextlib import chdir, nullcontext
from pathlib import Path
from tempfile import TemporaryDirectory

from gofast.cli import parse
from gofast.cli.console import Console
from gofast.core.errors import InputError

SAMPLE = Path(__file__).parent.parent / "sample"
STEPS = {
    "Train a model": "train train.jsonl --vocabulary terms.obo --output demo.gofast",
    "Test it on abstracts that it has not seen": "evaluate test.jsonl --model demo.gofast --at 1 --at 5",
    "Suggest codes for new abstracts": "suggest new.jsonl --model demo.gofast --top 3",
    "Or with no training, from the terms' names": "suggest new.jsonl --vocabulary terms.obo --top 2 --no-reasons",
}


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("--keep", metavar="FOLDER", help="work in this new folder and keep it, to try more commands")


def run(arguments: Namespace, console: Console) -> None:
    if arguments.keep and Path(arguments.keep).exists() and any(Path(arguments.keep).iterdir()):
        raise InputError.at(arguments.keep, None, "this folder is not empty: name a new one")
    with nullcontext(arguments.keep) if arguments.keep else TemporaryDirectory() as folder:
        shutil.copytree(SAMPLE, folder, copy_function=shutil.copyfile, dirs_exist_ok=True)
        print("The sample's abstracts are model-written and model-labelled, with real Gene Ontology ids.")
        with chdir(folder):
            for title, command in STEPS.items():
                print(f"\n# {title}\n$ gofast {command}", flush=True)
                step = parse(shlex.split(command))
                step.run(step, console)
    print("\nNext, on your own papers: gofast train --help")
