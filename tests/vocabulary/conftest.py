import pytest

from gofast import Vocabulary


@pytest.fixture
def load(tmp_path):
    """Loads text or bytes as a vocabulary, from a file whose name says nothing of its format."""

    def from_content(content):
        path = tmp_path / "vocabulary"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return Vocabulary.load(path)

    return from_content


@pytest.fixture(scope="session")
def go(shared):
    return Vocabulary.load(shared("data/go/go-basic.obo.gz"))


@pytest.fixture(scope="session")
def mesh(shared):
    return Vocabulary.load(shared("data/mesh/descriptors.tsv.gz"))
