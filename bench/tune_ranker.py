"""Writes the ranker's shipped weights, from the tuning sets alone: python -m bench.tune_ranker

The general weights are fitted to both vocabularies at once, on what any vocabulary has. Those for MeSH and for GO
start from them.
"""

import msgspec

from bench import shared
from bench.ranker_sets import GO, MESH, go_documents, mesh_documents
from gofast import Vocabulary
from gofast.lexical import RankerSettings
from gofast.lexical.fitting import Examples, calibrate, fit_factors
from gofast.lexical.weighted import SHIPPED_WEIGHTS

PARTICULAR = ("check_tag", "common_code", "regulation", "cue")
LOOSE = 0.3  # The stiffness where there are hundreds of documents.


def main() -> None:
    mesh, go = Vocabulary.load(shared(MESH)), Vocabulary.load(shared(GO))
    sets = {
        "mesh": Examples.of(mesh, mesh_documents("tuning"), RankerSettings()),
        "go": Examples.of(go, go_documents(go, "tuning"), RankerSettings()),
    }
    both = list(sets.values())
    shared_names = [name for name in sets["mesh"].values if name in sets["go"].values]
    joint = fit_factors(both, dict.fromkeys(shared_names, 0.0), LOOSE)
    general = {name: factor for name, factor in joint.items() if name not in PARTICULAR}
    profiles = {"general": calibrate(both, general)}
    for (name, examples), stiffness in zip(sets.items(), (LOOSE, 3.0), strict=True):
        start = {each: joint.get(each, 0.0) for each, values in examples.values.items() if values.any()}
        profiles[name] = calibrate([examples], fit_factors([examples], start, stiffness))
    SHIPPED_WEIGHTS.write_bytes(msgspec.json.format(msgspec.json.encode(profiles)) + b"\n")


if __name__ == "__main__":
    main()
