"""Describe a model, a vocabulary, a file of citations or, with no file, this installation.

gofast info mesh.gofast
gofast info go-basic.obo --json
"""

import json
import platform
from argparse import ArgumentParser, Namespace
from collections import Counter
from pathlib import Path
from typing import Any

from gofast import __version__
from gofast.cli.console import Console, printable
from gofast.core.threads import thread_count

MOST_LISTED = 30


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("file", nargs="?", metavar="FILE", help="a model, a vocabulary or a file of citations")
    parser.add_argument("--json", action="store_true", help="write JSON, with every list whole")


def run(arguments: Namespace, console: Console) -> None:
    if arguments.file is None:
        facts = _installation()
    else:
        from gofast.io.guard import archive_kind

        is_model = arguments.file.endswith(".gofast") or archive_kind(arguments.file) is not None
        describe = _model if is_model else _citations if _holds_citations(arguments.file) else _vocabulary
        facts = describe(arguments.file)
    if arguments.json:
        print(json.dumps(facts, indent=2))
        return
    for name, value in facts.items():
        print(printable(f"{name:<12} {_shown(value)}"))


def _shown(value: object) -> str:
    if isinstance(value, list):
        return ", ".join(map(_shown, value))
    if isinstance(value, dict):
        listed = [f"{name} {_shown(item)}" for name, item in value.items()]
        return "; ".join(
            listed[:MOST_LISTED] + [f"and {len(listed) - MOST_LISTED:,} more"] * (len(listed) > MOST_LISTED)
        )
    return "none" if value is None else f"{value:,}" if type(value) is int else str(value)


def _installation() -> dict[str, Any]:
    from gofast.core.build_id import instruction_set
    from gofast.io.cache import cache_folder

    return {
        "gofast": __version__,
        "python": platform.python_version(),
        "instructions": instruction_set(),
        "threads": thread_count(None),
        "cache": str(cache_folder("")),
    }


def _model(path: str) -> dict[str, Any]:
    import msgspec

    from gofast.model import Model

    model = Model.load(path)
    sizes = {
        "bytes": Path(path).stat().st_size,
        "codes": len(model.codes),
        "svms": model.index.n_targets,
        "words": model.index.n_features,
    }
    return {"model": path} | sizes | msgspec.to_builtins(model.record)


def _holds_citations(path: str) -> bool:
    """A table could be either, and is taken for a vocabulary. So is a pipe, which can be read only once."""
    from gofast.corpus.formats import OF_CITATIONS
    from gofast.io.reading import open_source

    if not Path(path).is_file():
        return False
    with open_source(path) as source:
        return source.suffix == ".jsonl" or any(kind.recognises(source) for kind in OF_CITATIONS)


def _citations(path: str) -> dict[str, Any]:
    from gofast.corpus import read_documents

    counts: Counter[str] = Counter()
    for document in read_documents(path):
        counts.update(
            documents=1,
            abstracts=bool(document.abstract),
            labelled=bool(document.codes),
            machine_indexed=document.machine_indexed,
            retracted=document.retracted,
        )
    return {"citations": path} | {name: int(count) for name, count in counts.items()}


def _vocabulary(path: str) -> dict[str, Any]:
    from gofast.vocabulary import Vocabulary

    vocabulary = Vocabulary.load(path)
    live = [term for term in vocabulary.values() if not term.obsolete]
    return {
        "vocabulary": path,
        "release": vocabulary.release,
        "terms": len(live),
        "obsolete": len(vocabulary) - len(live),
        "synonyms": sum(len(term.synonyms) for term in live),
        "hierarchies": dict(sorted(Counter(name for term in live for name in term.hierarchies).items())) or None,
        "subsets": dict(sorted(Counter(name for term in live for name in term.subsets).items())) or None,
    }
