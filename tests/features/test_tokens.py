import gzip
import re
import unicodedata

import pytest
import Stemmer
from hypothesis import given
from hypothesis import strategies as st

from gofast._core.text import stem, tokenize

PORTER = Stemmer.Stemmer("porter")


def words(text):
    return [word for word, _, _ in tokenize(text)]


def slow_tokens(text):
    """For the characters below, whose folding is plain."""
    return [
        (re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", found[0].casefold())), *found.span())
        for found in re.finditer(r"[^\W_]+", text)
    ]


@pytest.mark.parametrize("wide", ["", "éÜ\xa0µ", "βЖ\u2003–", "\U0001f600\U00010400"])
@given(data=st.data())
def test_tokens_equal_a_regular_expressions_in_strings_of_each_width(wide, data):
    # Runs of up to 70 put words across, and exactly on, the edges of the 64-character blocks.
    runs = data.draw(st.lists(st.tuples(st.sampled_from("azAZ09@[`{/: _-\n\0\x10" + wide), st.integers(1, 70))))
    text = "".join(character * times for character, times in runs)
    assert tokenize(text) == slow_tokens(text)


@given(st.text(st.characters(exclude_categories=())))
def test_any_text_gives_ordered_spans_that_tokenize_to_their_word(text):
    last = 0
    for word, start, end in tokenize(text):
        assert last <= start < end <= len(text)
        assert words(text[start:end]) == [word]
        last = end


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Ca²⁺ and H₂O", ["ca2", "and", "h2o"]),
        ("Sjögren SJO\u0308GREN", ["sjogren", "sjogren"]),
        ("ﬁbrosis ＤＮＡ Straße İnsulin", ["fibrosis", "dna", "strasse", "insulin"]),
        ("5 µm, 5 μm; TNF-α", ["5", "μm", "5", "μm", "tnf", "α"]),
        ("apop\u00adtosis", ["apoptosis"]),
        ("Aspirin™ ½", ["aspirin", "½"]),
        ("肝脏DNA", ["肝", "脏", "dna"]),
        ("हिन्दी भाषा", ["हिन्दी", "भाषा"]),
        ("cut\ud800pair \u0301", ["cut", "pair"]),
    ],
)
def test_spellings_of_one_word_fold_together(text, expected):
    assert words(text) == expected


SUFFIXES = """s ss sses ies eed ed ing y ational tional enci anci izer abli alli entli eli ousli ization ation ator
    alism iveness fulness ousness aliti iviti biliti icate ative alize iciti ical ful ness al ance ence er ic able ible
    ant ement ment ent sion tion ion ou ism ate iti ous ive ize e ll at bl iz""".split()  # noqa: SIM905


@given(
    st.lists(st.text("abeilstwxy1", min_size=1, max_size=7), min_size=1, max_size=3), st.sampled_from(["", *SUFFIXES])
)
def test_stems_equal_snowballs_on_generated_words(roots, last):
    made = [word for root in roots for suffix in SUFFIXES if len(word := root + suffix + last) > 2]
    assert [stem(word) for word in made] == PORTER.stemWords(made)


def test_stems_equal_snowballs_on_real_words(shared):
    with gzip.open(shared("data/mesh/descriptors.tsv.gz"), "rt", encoding="utf-8") as file:
        real = sorted(set(re.findall("[a-z]{3,}", file.read().lower())))
    assert [stem(word) for word in real] == PORTER.stemWords(real)


def test_short_words_are_their_own_stems():
    assert [stem(word) for word in ("", "s", "as", "ms")] == ["", "s", "as", "ms"]
