"""What proposes codes to the blend, or gives it evidence about them. `source.py` says what a source must do."""

from gofast.model.blend.sources.journals import Journals
from gofast.model.blend.sources.neighbours import Neighbours
from gofast.model.blend.sources.source import Source
from gofast.model.blend.sources.svms import Svms
from gofast.model.blend.sources.term_names import TermNames

SOURCES: list[type[Source]] = [Svms, Neighbours, TermNames, Journals]
