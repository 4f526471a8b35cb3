import pytest

from gofast import read_documents
from gofast.core.progress import Progress


@pytest.fixture(autouse=True)
def offline(monkeypatch):
    monkeypatch.setenv("GOFAST_OFFLINE", "1")


@pytest.fixture
def write(tmp_path):
    def save(content, name="input"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return tmp_path / name

    return save


@pytest.fixture
def read(write):
    """The documents of a file with this content."""
    return lambda content, name="input", **options: list(read_documents(write(content, name), **options))


@pytest.fixture
def listener():
    class Listener(Progress):
        def __init__(self):
            self.notes = []

        def note(self, message):
            self.notes.append(message)

    return Listener()
