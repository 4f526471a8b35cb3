"""Reading vocabularies and annotations.

One thread, from unpacked files, since not every peer reads gzip. gofast keeps what it uses of each term, and merges the
annotations that pass its filters into each paper's labels; the peers keep every field. gofast's cache is not used.
"""

import gzip
from pathlib import Path

from bench import Environment, Table, data, measure, shared

ONTOLOGY_PEERS = Environment("ontologies", ("biopython", "fastobo", "obonet", "pronto"))


def unpacked(name):
    return str(
        data.made(Path(name).name, lambda path: path.write_bytes(gzip.decompress(shared(f"{name}.gz").read_bytes())))
    )


def gofast_obo(clock, path):
    from gofast import Vocabulary
    from gofast.vocabulary.formats import read_terms

    for _ in clock:
        vocabulary = Vocabulary(*read_terms(path))
    return {"Terms": len(vocabulary)}


def fastobo_obo(clock, path):
    import fastobo

    for _ in clock:
        document = fastobo.load(path, threads=1)
    return {"Terms": sum(isinstance(frame, fastobo.term.TermFrame) for frame in document)}


def pronto_obo(clock, path):
    import pronto

    for _ in clock:
        ontology = pronto.Ontology(path, threads=1, encoding="utf-8")
    return {"Terms": len(ontology.terms())}


def obonet_obo(clock, path):
    import obonet

    for _ in clock:
        graph = obonet.read_obo(path, ignore_obsolete=False)
    return {"Terms": len(graph)}


def gofast_gaf(clock, path, evidence):
    from gofast.corpus.annotations import read_annotations

    for _ in clock:
        annotations = read_annotations(path, evidence=evidence)
    return {"Papers": len(annotations.labels), "Labels": sum(map(len, annotations.labels.values()))}


def biopython_gaf(clock, path, evidence):
    """The shortest loop that gives the same labels."""
    from Bio.UniProt.GOA import gafiterator

    wanted = set(evidence)
    for _ in clock:
        labels = {}
        with Path(path).open(encoding="utf-8") as file:
            for row in gafiterator(file):
                if row["Evidence"] in wanted and "NOT" not in row["Qualifier"]:
                    for reference in row["DB:Reference"]:
                        if reference.startswith("PMID:"):
                            labels.setdefault(reference[5:], set()).add(row["GO_ID"])
    return {"Papers": len(labels), "Labels": sum(map(len, labels.values()))}


def run():
    from gofast.corpus.annotations.evidence import GROUPS

    path = unpacked("data/go/go-basic.obo")
    table = Table("Reading go-basic.obo", "The release of 2023-11-15, 31 MB.")
    table.add("gofast", measure(gofast_obo, path))
    for name, peer in {"fastobo": fastobo_obo, "obonet": obonet_obo, "pronto": pronto_obo}.items():
        table.add_peer(name, measure(peer, path, environment=ONTOLOGY_PEERS), target=2)
    yield table

    path = unpacked("data/go/samples/fly-2025.gaf22.gaf")
    everything = [code for codes in GROUPS.values() for code in codes]
    for title, evidence in {
        "FlyBase GAF to labels": GROUPS["experimental"],
        "FlyBase GAF, all evidence": everything,
    }.items():
        default = evidence is not everything
        note = "138,462 rows; experimental evidence, the default." if default else "The same, keeping nearly every row."
        table = Table(title, note, chart=default)
        table.add("gofast", measure(gofast_gaf, path, evidence))
        table.add_peer(
            "Biopython",
            measure(biopython_gaf, path, evidence, environment=ONTOLOGY_PEERS),
            target=2 if default else None,
        )
        yield table
