from collections.abc import Callable, Sequence

from gofast.corpus.annotations.annotation import Annotation

class RowParser:
    lines: int
    def __init__(
        self,
        width: int,
        fields: Sequence[tuple[int | None, Callable[[str], object] | None]],
        needs: Callable[[str, str], bool],
        mend: Callable[[int, str], str | None],
    ) -> None: ...
    def parse(self, block: str) -> list[Annotation]: ...
    def skipped(self) -> dict[tuple[str, str], int]: ...
