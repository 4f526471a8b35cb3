"""Self-contained web pages: NAME.html with NAME.js and the shared style and script inside it.

A page's data is JSON, which its script only ever turns into text nodes. As a second guard, the page's content security
policy lets nothing run or load but its own script and style.
"""

import base64
import hashlib
from collections.abc import Sequence
from importlib.resources import files
from string import Template
from typing import Any

import msgspec

from gofast.core.scorer import Suggestion
from gofast.vocabulary import Vocabulary


class Row(msgspec.Struct, omit_defaults=True):
    """One code as the pages show it. Without a score, it is a label that was not suggested."""

    code: str
    name: str
    link: str | None = None
    score: float | None = None
    assigned: bool = False
    labelled: bool = False
    reasons: dict[str, Any] = {}


def rows(vocabulary: Vocabulary, suggestions: Sequence[Suggestion], labels: Sequence[str] = ()) -> list[Row]:
    """A document's suggestions, then those of its labels that they missed."""
    missed = dict.fromkeys(labels)
    shown = []
    for found in suggestions:
        reasons = {name: value for name, value in found.details.items() if value not in ("", None)}
        link = vocabulary.link(found.code)
        shown.append(
            Row(found.code, found.name, link, round(found.score, 3), found.assigned, found.code in missed, reasons)
        )
        missed.pop(found.code, None)
    return shown + [Row(code, vocabulary.name(code), vocabulary.link(code), labelled=True) for code in missed]


def embedded(value: object) -> bytes:
    """JSON that cannot end the script element that holds it."""
    return msgspec.json.encode(value).replace(b"<", rb"\u003c")


def frame(name: str, *, connects: bool = False) -> tuple[bytes, bytes]:
    """The page before and after its data. Only a page that `connects` may make requests, and only to its own server."""

    def read(file: str) -> str:
        return files(__name__).joinpath(file).read_text("utf-8")

    def digest(text: str) -> str:
        return f"'sha256-{base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()}'"

    style, script = read("shared.css"), read("shared.js") + read(f"{name}.js")
    policy = f"default-src 'none'; base-uri 'none'; form-action 'none'; style-src {digest(style)}"
    policy += f"; script-src {digest(script)}; img-src data:" + ("; connect-src 'self'" if connects else "")
    before, after = Template(read("frame.html")).safe_substitute(body=read(f"{name}.html")).split("$data")
    return (
        Template(before).substitute(policy=policy, style=style).encode(),
        Template(after).substitute(script=script).encode(),
    )
