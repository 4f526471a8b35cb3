"""Models of the standard split's training part, as `gofast train` makes them."""

from pathlib import Path

from bench import Measurement, data, gofast_command, measure_command, shared


def train(method: str, model: Path) -> Measurement:
    vocabulary = shared("data/mesh/descriptors.tsv.gz")
    options = "--vocabulary", vocabulary, "--method", method, "--threads", 1, "--output", model
    return measure_command(gofast_command("train", data.citations_file("train"), *options), repeats=1)
