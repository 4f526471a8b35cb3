import itertools

import pytest

from gofast.core.progress import Progress


@pytest.fixture
def saved(tmp_path):
    """Saves text or bytes, by default under a name that says nothing of the format."""
    numbers = itertools.count(1)

    def save(content, name=None):
        path = tmp_path / (name or f"file{next(numbers)}")
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return save


class Notes(Progress):
    text = ""

    def note(self, message):
        self.text += message + "\n"


@pytest.fixture
def notes():
    return Notes()


@pytest.fixture(scope="session")
def gaf_row():
    def row(code="GO:0005634", pmid=1, evidence="IDA", qualifier="enables", taxon="taxon:9606", gene="P1"):
        reference = pmid if isinstance(pmid, str) else f"PMID:{pmid}"
        cells = ["UniProtKB", gene, f"Sym{gene}", qualifier, code, reference, evidence, "", "C", "α name", ""]
        return "\t".join([*cells, "protein", taxon, "20250101", "UniProt", "", ""]) + "\n"

    return row
