import io

import pytest

from gofast import InputError
from gofast.io.reading import Source

ASCII = "plain words\n" * 60_000  # Several blocks.
WESTERN = "Sjögren’s syndrome at 37 °C, with 5 µM – of it\n"


def both_ways(content):
    """As the readers in Python take a file, and as the native ones do."""
    yield Source("file", io.BytesIO(content)).text()
    yield b"".join(Source("file", io.BytesIO(content)).utf8_blocks()).decode()


@pytest.mark.parametrize("encoding", ["cp1252", "utf-8"])
@pytest.mark.parametrize("before", [0, 65_533, len(ASCII)])
def test_the_first_accent_may_come_anywhere(encoding, before):
    text = ASCII[:before] + WESTERN + ASCII + WESTERN
    assert list(both_ways(text.encode(encoding))) == [text, text]


def test_only_a_recoding_is_named():
    for encoding, expected in [("utf-8", []), ("cp1252", ["Windows-1252: 'Sjögren'"])]:
        (source := Source("file", io.BytesIO(WESTERN.encode(encoding)))).text()
        assert [message.partition("read as ")[2] for message in source.passed_over.messages()] == expected


@pytest.mark.parametrize("gap", ["", ASCII], ids=["near", "far"])
@pytest.mark.parametrize("order", [1, -1])
def test_damaged_utf8_is_refused(gap, order):
    with pytest.raises(InputError, match="not UTF-8"):
        next(both_ways(b"".join([WESTERN.encode(), gap.encode(), b"caf\xc3 noir\n"][::order])))


@pytest.mark.parametrize(
    ("text", "encoding"), [("Апоптоз в клетках печени", "cp1251"), ("肝細胞のアポトーシス", "sjis")]
)
def test_other_alphabets_are_refused(text, encoding):
    with pytest.raises(InputError, match="line 2: the text is not UTF-8"):
        next(both_ways(f"id,text\n1,{text}\n".encode(encoding)))
