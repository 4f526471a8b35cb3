import random

import pytest

from gofast import Document

TERMS = {
    "GO:0008150": ("biological_process", ""),
    "GO:0006915": ("apoptotic process", 'is_a: GO:0008150\nsynonym: "apoptosis" NARROW []\nsubset: tiny'),
    "GO:0007049": ("cell cycle", "is_a: GO:0008150\nsubset: gocheck_do_not_annotate"),
    "GO:0000278": ("mitotic cell cycle", "is_a: GO:0007049"),
    "GO:0006281": ("DNA repair", "is_a: GO:0008150"),
    "GO:0006302": ("double-strand break repair", 'is_a: GO:0006281\nsynonym: "DSB repair" EXACT []'),
    "GO:0007568": ("aging", "is_obsolete: true"),
    "GO:0005575": ("cellular_component", ""),
    "GO:0005634": ("nucleus", 'is_a: GO:0005575\nsynonym: "cell nucleus" EXACT []\nsubset: tiny'),
    "GO:0005730": ("nucleolus", "is_a: GO:0005575"),
    "GO:0005886": ("plasma membrane", "is_a: GO:0005575"),
    "GO:0016020": ("membrane", "is_a: GO:0005575"),
}


@pytest.fixture(scope="session")
def obo(tmp_path_factory):
    path, aspect, stanzas = tmp_path_factory.mktemp("go") / "go.obo", "", ["format-version: 1.2"]
    for code, (name, more) in TERMS.items():
        aspect = name if "_" in name else aspect
        stanzas.append(f"[Term]\nid: {code}\nname: {name}\nnamespace: {aspect}\n{more}")
    path.write_text("\n\n".join(stanzas) + "\n")
    return path


@pytest.fixture(scope="session")
def papers():
    """Each is labelled with the term in its title, and names two others in passing."""
    rng = random.Random(0)
    usable = [code for code, (name, more) in TERMS.items() if "is_a" in more and "annotate" not in more]
    chosen = [rng.sample(usable, 3) for _ in range(80)]
    return [
        Document(str(i), f"On {TERMS[a][0]}", f"We saw {TERMS[b][0]} in {i} cells. No {TERMS[c][0]} came.", codes=(a,))
        for i, (a, b, c) in enumerate(chosen, 1)
    ]
