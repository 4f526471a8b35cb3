"""Rows as JSON objects."""

import json
from collections.abc import Sequence
from typing import Any

import msgspec

from gofast.output.rows import RowFormatter, Syntax

_encode = msgspec.json.Encoder(enc_hook=lambda number: number.tolist()).encode


def _spell(value: Any) -> bytes:
    try:
        return _encode(value)
    except UnicodeEncodeError:  # Half of a surrogate pair, as in a file name that is not UTF-8.
        return json.dumps(value, ensure_ascii=False).encode(errors="replace")


SYNTAX = Syntax(_spell, text=('"', '"'), special='"\\')


def json_rows(header: Sequence[str], end: str = "") -> RowFormatter:
    first, *others = (f"{_spell(name).decode()}:" for name in header)
    return RowFormatter(["{" + first, *("," + key for key in others), "}" + end], SYNTAX)
