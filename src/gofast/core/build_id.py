"""Which compiled code is running. Two builds, or two instruction sets, may round a solution differently."""

import hashlib
import os
from functools import cache
from pathlib import Path

import gofast
from gofast import _core


def instruction_set() -> str:
    return os.environ.get("GOFAST_ISA") or _core.supported_isas()[-1]


def build_name() -> str:
    """Such as "0.1.0+3fa9c2d17be04a55 with avx2". Processes with the same name solve a task to the same bits."""
    return f"{gofast.__version__}+{_core_digest()} with {instruction_set()}"


@cache
def _core_digest() -> str:
    return hashlib.sha256(Path(_core.__file__).read_bytes()).hexdigest()[:16]
