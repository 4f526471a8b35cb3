"""A new source of the blend is one class and one entry in a list."""

import re
from dataclasses import dataclass

import msgspec
import numpy as np
import pytest

from gofast import InputError, Model
from gofast.core.pairs import among, pack, unpack
from gofast.model.blend.sources import SOURCES
from gofast.model.blend.sources.source import Source


def shelf_of(document):
    return int(re.match(r"shelf(\d+)", document.id)[1])


@dataclass
class Shelves(Source):
    """Proposes the code that was last seen on a document's shelf. Only the id tells the shelf."""

    name = "shelves"
    columns: np.ndarray

    @classmethod
    def fitter(cls, examples):
        def fit(subset):
            columns = np.zeros(60, np.int32)
            columns[[shelf_of(examples.documents[row]) for row in subset.rows]] = subset.labels.columns
            return cls(columns)

        return fit

    def search(self, batch):
        return pack(np.arange(len(batch.documents)), self.columns[list(map(shelf_of, batch.documents))])

    def propose(self, found):
        return found

    def signals(self, batch, found, candidates):
        return {"same_shelf": among(candidates, found)}

    def reasons(self, batch, pairs):
        return {"shelf": np.array([shelf_of(batch.documents[row]) for row in unpack(pairs)[0]])}

    def parts(self):
        return {"shelves": self.columns}

    @classmethod
    def from_archive(cls, archive):
        return cls(archive.array("shelves"))


def test_a_new_source_is_fitted_saved_loaded_and_heard(documents, tmp_path):
    papers = [
        msgspec.structs.replace(each, id=f"shelf{number % 60}-{number}", codes=(f"C{number % 60}",))
        for number, each in enumerate(documents[:360])
    ]
    training, test = papers[:300], papers[300:]

    def n_right(name):
        found = Model.load(tmp_path / name).suggest(test, 1)
        return sum((best.code,) == paper.codes for (best,), paper in zip(found, test, strict=True))

    Model.train(training).save(tmp_path / "without")
    SOURCES.append(Shelves)
    try:
        Model.train(training).save(tmp_path / "with")
        assert n_right("without") < 10 and n_right("with") == 60
        assert Model.load(tmp_path / "with").suggest(test, 1, explain=True)[7][0].details["shelf"] == 7
    finally:
        SOURCES.remove(Shelves)
    with pytest.raises(InputError, match=r"source that this gofast lacks \(shelves\)"):
        Model.load(tmp_path / "with")
