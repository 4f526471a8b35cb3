"""Training on up to a million citations (synthetic).

The whole of `gofast train --method svm`, from a JSON Lines file to a saved model, on one thread. Every code with a
positive is trained. Precision is on 2,000 further synthetic citations. It says nothing of real data, since citations
made from one original are more alike than real ones. These are CPU times, taken while the other core did other work.
"""

from bench import WORK, Table, data, gofast_command, measure_command
from bench.synthetic import synthetic_file
from bench.workloads import SYNTHETIC_SIZES


def model_file(n_documents):
    (WORK / "models").mkdir(parents=True, exist_ok=True)
    return WORK / f"models/synthetic-{n_documents}.gofast"


def train(n_documents):
    from gofast.batch import checkpoints_of, clear_checkpoints

    output = model_file(n_documents)
    clear_checkpoints(checkpoints_of(output))  # Or a run that was stopped would shorten this one.
    return measure_command(
        gofast_command("train", synthetic_file(n_documents), "-o", output, "--threads", 1, "--method", "svm"), repeats=1
    )


def describe(n_documents, taken):
    from gofast import Model

    model, test = Model.load(model_file(n_documents)), data.read_lines(synthetic_file(2_000, seed=1))
    best = model.suggest(list(map(data.text, test)), top=5)
    hits = [
        [found.code in data.headings(citation) for found in five] for citation, five in zip(test, best, strict=True)
    ]
    return {
        "Codes": len(model.codes),
        "Words": model.index.n_features,
        "CPU ms a code": 1000 * taken.cpu[0] / len(model.codes),
        "Model, MB": round(model_file(n_documents).stat().st_size / 1e6),
        "P@1": sum(sum(five[:1]) for five in hits) / len(hits),
        "P@5": sum(map(sum, hits)) / 5 / len(hits),
    }


def run():
    table = Table("Files to model, as the data grows", "The target is under 6,000 MB for a million.", basis="cpu")
    for n_documents in SYNTHETIC_SIZES:
        taken = train(n_documents)
        table.add(f"{n_documents:,} citations", taken, figures=describe(n_documents, taken))
    yield table
