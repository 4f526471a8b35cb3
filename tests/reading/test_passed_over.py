import warnings

import pytest

from gofast.core.errors import GofastWarning, InputError
from gofast.io.reading import PassedOver, open_source


def test_each_kind_is_named_once_when_the_file_closes(tmp_path):
    (path := tmp_path / "terms.txt").write_text("text")
    with pytest.warns(GofastWarning) as caught, open_source(path, "terms.txt") as source:
        for line, language in enumerate(["de", "fr", "de", "fi", "sv"], 3):
            source.pass_over("left out {count} label(s)", language, line)
        source.pass_over("left out {count} sheet(s)")
        source.pass_over("left out {count} row(s)", count=0)
    assert [str(warning.message) for warning in caught] == [
        "terms.txt, line 3: left out 5 labels: 'de', 'fr', 'fi' and more",
        "terms.txt: left out 1 sheet",
    ]


def test_many_files_share_one_message_and_a_refusal_stands_alone(tmp_path):
    (path := tmp_path / "terms.txt").write_text("text")
    gathered = PassedOver()
    with warnings.catch_warnings(action="error"):
        for name in "abc":
            with open_source(path, name, gathered) as source:
                source.pass_over("left out {count} row(s)", count=500)
        with pytest.raises(InputError), open_source(path) as source:
            source.pass_over("left out a row")
            raise source.error(1, "bad")
    assert gathered.messages() == ["a and 2 more files: left out 1,500 rows"]
