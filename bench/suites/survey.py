"""Every command, call and route.

The 1970s set has 14,832 citations, and "ten times" is 148,320 synthetic ones. The recent abstracts and CRAFT's full
articles are inputs that speed was not tuned to. A dash is a size that does not apply, or that another row or suite
times. The suite fails if a command, a public name or a route has no row.
"""

import compileall
from pathlib import Path
from tempfile import TemporaryDirectory

from bench.errors import BenchError
from bench.survey import calls, commands, routes

PARTS = commands, calls, routes


def run():
    import gofast

    if missing := [name for part in PARTS for name in sorted(part.missing())]:
        raise BenchError(f"bench/survey has no row for {', '.join(missing)}")
    compileall.compile_dir(Path(gofast.__file__).parent, quiet=2)  # As an installation does.
    with TemporaryDirectory() as folder:
        for part in PARTS:
            yield part.table(Path(folder))
