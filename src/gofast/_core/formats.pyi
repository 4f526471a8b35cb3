Names = tuple[str, ...]
# PMID, version, deleted, retracted, whether a machine assigned any heading, title, abstract, date, journal, codes,
# major codes, chemicals, DOI.
PubmedRecord = tuple[int, int, bool, bool, bool, str, str, str, str | None, Names, Names, Names, str]

class PubmedParser:
    def __init__(self, record_limit: int, ids_only: bool = False, human_indexed: bool = False) -> None: ...
    def feed(self, block: bytes) -> list[PubmedRecord]:
        """An empty block ends the input. Raises SyntaxError with `lineno`, or UnicodeDecodeError."""

class MedlineParser:
    def __init__(self, record_limit: int) -> None: ...
    def feed(self, block: bytes) -> list[PubmedRecord]: ...
