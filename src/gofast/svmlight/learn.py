"""`gofast-svm-learn`."""

import os
import sys
from time import process_time

from gofast._core import svmlight
from gofast.io.saving import replacing
from gofast.svmlight.command import Options, UsageError, blocks, end_process, percent, run, warn

HELP = """\
usage: gofast-svm-learn [options] example_file [model_file]

Train a linear SVM classifier, with SVM Light's options and files. The model goes to svm_model unless it is named.

  -?       this help
  -v N     0 prints only warnings (default 1)
  -c X     C, the weight of training errors against the margin (default 1 / mean(|x|)^2)
  -j X     how many times more an error on a positive example weighs (default 1)
  -b N     0 for no bias (default 1)
  -e X     the largest violation of the optimality conditions allowed (default 0.001)
  -i N     retrain without inconsistent examples: 1 drops those whose alpha is at its bound,
           2 the misclassified, 3 the worst misclassified, until none is left (default 0)
  -x N     1 computes leave-one-out estimates (default 0)
  -o X     rho, for xi-alpha and leave-one-out; 2 makes leave-one-out exact (default 1)
  -a FILE  write each example's alpha * y

Accepted, and without effect on a linear classifier: -d -g -s -r -u -w -p -l -y -q -n -m -h -f -#
Refused: kernels (-t), regression and ranking (-z), transduction (label 0), and -k above 0"""

_KERNELS = {1: "a polynomial kernel", 2: "an RBF kernel", 3: "a sigmoid kernel", 4: "a custom kernel"}
_MODES = {"r": "regression", "p": "preference ranking", "o": "general optimization", "s": "shared slacks"}


def _refuse_unsupported(options: Options) -> None:
    only = "gofast does linear classification only"
    if kernel := options.integer("t", 0, most=max(_KERNELS)):
        raise UsageError(f"-t {kernel} asks for {_KERNELS[kernel]}, but {only}")
    if (mode := options.text("z", "c")) != "c":
        raise UsageError(f"-z {mode} asks for {_MODES.get(mode, 'an unknown mode')}, but {only}")
    if options.integer("k", 0, most=100):
        raise UsageError(
            "-k asks for the extended xi-alpha search, which gofast lacks; -x 1 -o 2 gives the exact figure"
        )


def _kernel_parameters(options: Options) -> tuple[int, float, float, float, bytes]:
    custom = options.text("u", "empty")
    if not custom.strip() or "#" in custom or not custom.isprintable():  # It would spoil the model's header.
        raise UsageError(f"-u must be one line of text without a #; got {custom!r}")
    g, s, r = (options.number(letter, 1) for letter in "gsr")
    return options.integer("d", 3, least=-(2**31)), g, s, r, os.fsencode(custom)


def _estimates(confusion: svmlight.Confusion) -> tuple[str, str, str]:
    """Error, recall and precision."""
    hits, misses, false_alarms = confusion.true_positives, confusion.false_negatives, confusion.false_positives
    error = percent(misses + false_alarms, hits + misses + false_alarms + confusion.true_negatives)
    return error, percent(hits, hits + misses), percent(hits, hits + false_alarms)


def _report(learned: svmlight.Learned, retrained: bool, rho: float, seconds: float) -> None:
    print("Optimizing...done.")
    print(f"Optimization finished ({learned.misclassified} misclassified, maxdiff={learned.violation:.5f}).")
    print(f"Runtime in cpu-seconds: {seconds:.2f}")
    if retrained:
        print(f"Number of SV: {learned.support_vectors} (plus {learned.dropped} inconsistent examples)")
    else:
        print(f"Number of SV: {learned.support_vectors} (including {learned.at_bound} at upper bound)")
    print(f"L1 loss: loss={learned.loss:.5f}")
    print(f"Norm of weight vector: |w|={learned.weight_norm:.5f}")
    print(f"Norm of longest example vector: |x|={learned.longest_row:.5f}")
    print(
        f"Estimated VCdim of classifier: VCdim<={1 + (learned.weight_norm * learned.longest_support_vector) ** 2:.5f}"
    )
    if not retrained:
        error, recall, precision = _estimates(learned.xi_alpha)
        print("Computing XiAlpha-estimates...done")
        print(f"XiAlpha-estimate of the error: error<={error} (rho={rho:.2f},depth=0)")
        print(f"XiAlpha-estimate of the recall: recall=>{recall} (rho={rho:.2f},depth=0)")
        print(f"XiAlpha-estimate of the precision: precision=>{precision} (rho={rho:.2f},depth=0)")
    if learned.leave_one_out:
        for name, value in zip(("error", "recall", "precision"), _estimates(learned.leave_one_out), strict=True):
            print(f"Leave-one-out estimate of the {name}: {name}={value}")
        print(f"Actual leave-one-outs computed:  {learned.held_out} (rho={rho:.2f})")


def _all_threads() -> int:
    from gofast.core.threads import thread_count

    return thread_count(None)


def _learn(words: list[str]) -> None:
    options = Options(words, "vzcjbeixokaytdgsruwplqnmhf#", help_letters="?")
    if options.help:
        print(HELP)
        return
    _refuse_unsupported(options)
    for letter in "wpqnmhf#":  # They have no effect, but one that is no number has swallowed another word.
        options.number(letter, 0)
    C, rho = (
        options.number(letter, default, "0 or more", lambda value: value >= 0)
        for letter, default in (("c", 0), ("o", 1))
    )
    cost_factor, tolerance = (
        options.number(letter, default, "above 0", lambda value: value > 0)
        for letter, default in (("j", 1), ("e", 0.001))
    )
    verbose, bias, leave_one_out = options.integer("v", 1) > 0, options.integer("b", 1) > 0, options.integer("x", 0) > 0
    retraining, kernel, alpha_file = options.integer("i", 0, most=3), _kernel_parameters(options), options.text("a", "")
    example_file, model_file = options.files(["an example file"], "svm_model")

    examples = svmlight.TrainingSet(blocks(example_file), example_file, os.path.getsize(example_file))  # noqa: PTH202
    with replacing(model_file, durable=False) as model:  # Opened first, so that a wrong folder costs no training.
        start = process_time()
        threads = _all_threads() if leave_one_out else 1
        learned = svmlight.learn(
            examples, example_file, C, cost_factor, bias, tolerance, retraining, rho, leave_one_out, threads
        )
        seconds = process_time() - start
        if alpha_file:
            with replacing(alpha_file, durable=False) as alphas:
                alphas.write(svmlight.print_alphas(learned))
        model.write(svmlight.print_model(examples, learned, *kernel))

    if learned.violation > tolerance:
        shortfall = f"short of -e {tolerance:g}, at {learned.violation:.3g}"
        if learned.converged:
            warn(
                f"the model as written falls {shortfall}: its file's 32-bit values cannot hold it more exactly. "
                "Centre and scale the features, or raise -e"
            )
        else:
            warn(f"stopped {shortfall}: scale the features, or lower -c")
    if leave_one_out and not learned.leave_one_out:
        reason = "estimates when removing inconsistent examples" if retraining else "with only one example in one class"
        print(f"Cannot compute leave-one-out {reason}.")
    if verbose:
        print(f"Scanning examples...done\nReading examples into memory...OK. ({len(examples)} examples read)")
        if C == 0:
            print(f"Setting default regularization parameter C={learned.C:.4f}")
        _report(learned, retraining > 0, rho, seconds)
        if alpha_file:
            print("Writing alpha file...done")
        if learned.one_vector:
            print("The model is written as one weight vector: on these features its support vectors lose precision.")
        print("Writing model file...done")


def main(words: list[str]) -> int:
    return run(_learn, words)


def script() -> None:
    end_process(main(sys.argv[1:]))
