"""`gofast-svm-classify`."""

import sys
from time import process_time

from gofast._core import svmlight
from gofast.io.saving import replacing
from gofast.svmlight.command import Options, blocks, end_process, percent, run

HELP = """\
usage: gofast-svm-classify [options] example_file model_file [output_file]

Score examples with a linear model in SVM Light's format. The output goes to svm_predictions unless it is named.

  -h     this help
  -v N   0 prints nothing, 1 the accuracy, 2 also progress (default 2)
  -f N   1 writes each score, 0 the score of both classes (default 1)"""


def _classify(words: list[str]) -> None:
    options = Options(words, "vf", help_letters="h?")
    if options.help:
        print(HELP)
        return
    verbosity, both_classes = options.integer("v", 2), options.integer("f", 1, most=1) == 0
    example_file, model_file, output_file = options.files(["an example file", "a model file"], "svm_predictions")

    model = svmlight.Model(blocks(model_file), model_file)
    start = process_time()
    predictions, confusion = model.classify(blocks(example_file), example_file, both_classes)
    seconds = process_time() - start
    with replacing(output_file, durable=False) as output:
        output.write(predictions)

    if verbosity >= 1:
        print(f"Reading model...OK. ({model.support_vectors} support vectors read)")
    if verbosity >= 2:
        print(f"Classifying test examples..done\nRuntime (without IO) in cpu-seconds: {seconds:.2f}")
    if verbosity >= 1 and confusion:
        hits, misses, false_alarms = confusion.true_positives, confusion.false_negatives, confusion.false_positives
        right, wrong = hits + confusion.true_negatives, misses + false_alarms
        counts = f"{right} correct, {wrong} incorrect, {right + wrong} total"
        print(f"Accuracy on test set: {percent(right, right + wrong)} ({counts})")
        print(f"Precision/recall on test set: {percent(hits, hits + false_alarms)}/{percent(hits, hits + misses)}")


def main(words: list[str]) -> int:
    return run(_classify, words)


def script() -> None:
    end_process(main(sys.argv[1:]))
