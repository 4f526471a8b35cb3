"""What a user can choose about the study. The defaults are the paper's."""

import msgspec

from gofast.core.errors import InputError

TABLES = {
    "1": "no threshold",
    "2": "a threshold for each hierarchy",
    "3": "the same with ltc weights",
    "4": "feature selection",
    "5": "a threshold for each code",
    "6": "F by level",
    "7": "F by number of positives",
    "8": "correlations",
    "9": "a threshold for each level",
    "10": "relaxed scoring, averaged over codes",
    "11": "relaxed scoring, averaged over decisions",
    "12": "one to four positives, in order of time",
    "genes": "codes for genes",
}


class Settings(msgspec.Struct, frozen=True):
    hierarchies: tuple[str, ...] = ()  # All, if empty.
    tables: tuple[str, ...] = tuple(TABLES)
    min_documents: int = 5
    splits: int = 5
    folds: int = 4
    seed: int = 0

    def __post_init__(self) -> None:
        for name, least in {"splits": 2, "folds": 2, "seed": 0}.items():
            if getattr(self, name) < least:
                raise InputError(f"{name} must be {least} or more; got {getattr(self, name)}")
        if self.min_documents < self.splits:
            raise InputError(
                f"each of the {self.splits} splits needs a document of every code, but min_documents is "
                f"{self.min_documents}: raise it, or lower splits"
            )
        if unknown := [table for table in self.tables if table not in TABLES]:
            raise InputError(f"the study has no table {unknown[0]!r}; it has {', '.join(map(repr, TABLES))}")
