"""Where gofast keeps what it can make or fetch again."""

import os
from pathlib import Path


def cache_folder(name: str) -> Path:
    """The folder `name` under $GOFAST_CACHE, or else under the user's cache folder. It may not exist yet."""
    default = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "gofast")
    return Path(os.environ.get("GOFAST_CACHE") or default, name)
