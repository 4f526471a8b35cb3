"""What a reader could have used in a file, and did not."""

import warnings
from dataclasses import dataclass, field

from gofast.core.errors import GofastWarning

_MOST_EXAMPLES = 3
_LONGEST_EXAMPLE = 60


@dataclass
class _Tally:
    file: str  # Where the first was met.
    line: int | None
    count: int = 0
    files: set[str] = field(default_factory=set)
    examples: dict[str, None] = field(default_factory=dict)


class PassedOver:
    """Gathers what readers pass over, so that each kind is named once, however often and in however many files.

    A reader calls `Source.pass_over` for each thing, with a fixed sentence for its kind:

        source.pass_over("left out {count} label(s) in other languages", example="de", line=12)

    When `open_source` closes without an error, each kind becomes one GofastWarning, which a command prints on
    standard error and a Python caller gets from `warnings`:

        terms.ttl, line 12: left out 1,204 labels in other languages: 'de', 'fr'

    `{count}` is optional, and "(s)" follows it. Text from the file goes in `example`, never in the sentence. To name a
    kind once for many files, give each `open_source` the same PassedOver, and call `warn` at the end. A cache of what
    was read should keep `messages()` with it, and warn with them again.
    """

    def __init__(self) -> None:
        self._kinds: dict[str, _Tally] = {}

    def add(self, file: str, kind: str, example: str | None = None, line: int | None = None, count: int = 1) -> None:
        if not count:
            return
        tally = self._kinds.get(kind) or self._kinds.setdefault(kind, _Tally(file, line))
        tally.count += count
        tally.files.add(file)
        if example is not None and len(tally.examples) <= _MOST_EXAMPLES:
            tally.examples[example[:_LONGEST_EXAMPLE]] = None

    def messages(self) -> list[str]:
        return [_message(kind, tally) for kind, tally in self._kinds.items()]

    def warn(self) -> None:
        for message in self.messages():
            warnings.warn(message, GofastWarning, stacklevel=2)


def _message(kind: str, tally: _Tally) -> str:
    place = tally.file if tally.line is None else f"{tally.file}, line {tally.line}"
    if others := len(tally.files) - 1:
        place += f" and {others:,} more file{'s' * (others > 1)}"
    sentence = kind.replace("{count}", f"{tally.count:,}").replace("(s)", "s" * (tally.count != 1))
    examples = ", ".join(map(repr, list(tally.examples)[:_MOST_EXAMPLES]))
    more = " and more" * (len(tally.examples) > _MOST_EXAMPLES)
    return f"{place}: {sentence}" + (f": {examples}{more}" if examples else "")
