"""Columns and keys, such as `status`, that accept or reject the code beside them."""

from collections.abc import Iterable
from typing import Any

from gofast.corpus.annotations.verdicts import VERDICTS
from gofast.io.reading import Source, column_key
from gofast.io.reading.status_columns import Marks, Wording, meaning_of

IN_A_CODE = VERDICTS._replace(denying=(*VERDICTS.denying, "negation", "negated", "not"))
# Among a paper's own fields, a "publication status" is the paper's.
IN_A_RECORD = IN_A_CODE._replace(
    affirming=(*VERDICTS.affirming, "status"), endings=("decision", "verdict", "reviewstatus")
)


def marks_among(names: Iterable[str], wording: Wording) -> list[str]:
    """GO's `qualifier` is one, since it may say NOT."""
    return [name for name in names if meaning_of(name, wording) is not None or column_key(name) == "qualifier"]


class MarkedKeys:
    """Judges the JSON objects that have the same keys."""

    def __init__(self, source: Source, keys: Iterable[str], in_a_code: bool) -> None:
        wording = IN_A_CODE if in_a_code else IN_A_RECORD
        self.keys = marks_among(keys, wording)
        self._source, self._marks = source, Marks(source, self.keys, wording)

    def holds(self, line: int | None, item: dict[str, Any]) -> bool | None:
        """Whether its code is a label or a rejection. None if it awaits a decision, and so is neither."""
        if not self.keys:
            return True
        holds = self._marks.judge(line, [_as_cell(item[key]) for key in self.keys])
        if holds is None and self._marks.affirms:
            self._source.pass_over("left out {count} code(s) with no decision")
            return None
        return holds is not False


def _as_cell(value: Any) -> str:
    return "|".join(map(str, value)) if isinstance(value, list) else "" if value is None else str(value)
