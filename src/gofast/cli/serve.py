"""Answer suggestions over HTTP, by the REST routes of Annif, with a page to paste an abstract into.

gofast serve --model go.gofast
curl --data-urlencode text@abstract.txt http://127.0.0.1:5000/v1/projects/gofast/suggest
"""

import argparse
from datetime import UTC, datetime
from pathlib import Path

from gofast.cli import options
from gofast.cli.console import Console


def configure(parser: argparse.ArgumentParser) -> None:
    options.add_scorer(parser)
    parser.add_argument("--port", type=int, default=5000, help="default: 5000; 0 takes a free one")
    parser.add_argument("--host", default="127.0.0.1", help="the address to listen on (default: this machine only)")
    parser.add_argument(
        "--allow-host", action="append", default=[], metavar="NAME", help="a host name that a proxy passes on"
    )
    parser.add_argument(
        "--allow-origin",
        action="append",
        default=[],
        metavar="URL",
        help="a site whose pages may call the server from a browser, or * for any (default: none)",
    )
    parser.add_argument("--project", default="gofast", metavar="ID", help="the id in the routes (default: gofast)")
    options.add_threads(parser)


def run(arguments: argparse.Namespace, console: Console) -> None:
    from gofast.server import create_app, serve

    scorer = options.load_scorer(arguments, console)
    modified = datetime.fromtimestamp(Path(arguments.model).stat().st_mtime, UTC) if arguments.model else None
    app = create_app(
        scorer, arguments.project, modified=modified, threads=arguments.threads, origins=arguments.allow_origin
    )
    serve(app, arguments.host, arguments.port, names=arguments.allow_host, progress=console)
