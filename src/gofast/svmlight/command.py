"""What the two commands share: SVM Light's way with options, and their exit statuses."""

# ruff: noqa: PTH119, PTH123

import os
import sys
from collections.abc import Callable, Iterator

from gofast.core.errors import GofastError
from gofast.io.guard import NOT_A_MODEL, WouldDestroy, guard


class UsageError(GofastError):
    """A command line that cannot be run."""


class Options:
    """A command line. Options come first, only the letter after the dash counts, and the last repeat wins."""

    def __init__(self, words: list[str], letters: str, help_letters: str) -> None:
        self._values: dict[str, str] = {}
        self.help = False
        while words and words[0].startswith("-") and not self.help:
            flag, letter = words[0], words[0][1:2]
            if flag == "--help" or (letter and letter in help_letters):
                self.help = True
            elif not letter or letter not in letters:
                raise UsageError(f"unknown option {flag!r}")
            elif len(words) == 1:
                raise UsageError(f"{flag} needs a value")
            elif flag[2:3].isdigit():
                raise UsageError(f"a value is a separate word: write -{letter} {flag[2:]}")
            else:
                self._values[letter] = words[1]
            words = words[2:]
        self._files = words

    def files(self, required: list[str], default: str) -> list[str]:
        """The names of the required files, then that of the output. Outputs that would destroy a file are refused."""
        count = len(required)
        if len(self._files) < count:
            raise UsageError(f"expected {' and '.join(required)}")
        files, surplus = [*self._files, default][: count + 1], self._files[count + 1 :]
        if files[-1].startswith("-"):
            raise UsageError(f"options come before the file names, but {files[-1]!r} follows them")
        outputs = list(filter(None, [files[-1], self.text("a", "")]))
        guard(outputs, files[:-1], lambda path: _objection(path, is_model=count == 1 and path == files[-1]))
        if surplus:
            warn(f"ignored after the file names, as in SVM Light: {' '.join(surplus)!r}")
        return files

    def text(self, letter: str, default: str) -> str:
        return self._values.get(letter, default)

    def number(
        self, letter: str, default: float, allowed: str = "a number", test: Callable[[float], bool] | None = None
    ) -> float:
        if letter not in self._values:
            return default
        try:
            value = float(self._values[letter])
        except ValueError:
            value = float("nan")
        if not abs(value) < 1e300 or (test and not test(value)):
            raise UsageError(f"-{letter} must be {allowed}; got {self._values[letter]!r}")
        return value

    def integer(self, letter: str, default: int, least: int = 0, most: int = 2**31 - 1) -> int:
        allowed = f"a whole number from {least} to {most}"
        return int(self.number(letter, default, allowed, lambda value: least <= value <= most and value % 1 == 0))


def warn(message: str) -> None:
    print(f"{os.path.basename(sys.argv[0])}: {message}", file=sys.stderr)


def blocks(path: str) -> Iterator[bytes]:
    with open(path, "rb", buffering=0) as file:
        while block := file.read(1 << 16):
            yield block


def _objection(path: str, is_model: bool) -> str | None:
    """A model replaces only a model, and scores neither a model nor examples: `*.dat` may have named one."""
    head = next(blocks(path), b"")
    if head.startswith(b"SVM-light"):
        return None if is_model else "this holds a model: name another file"
    if is_model:
        return NOT_A_MODEL if head.strip() else None
    return "this holds examples: name another file" if _holds_examples(head) else None


def _holds_examples(head: bytes) -> bool:
    """Scores have no colon, or with `-f 0` one in their first word."""
    lines = (line.partition(b"#")[0].split() for line in head.split(b"\n", 100)[:100])
    return any(len(words) > 1 and b":" not in words[0] and b":" in words[1] for words in lines)


def percent(part: int, whole: int) -> str:
    return f"{100 * part / whole:.2f}%" if whole else "-nan%"


def run(command: Callable[[list[str]], None], words: list[str]) -> int:
    """Run a command and return its exit status: 2 for a bad command line, 1 for a bad file."""
    try:
        command(words)
        sys.stdout.flush()
    except (UsageError, WouldDestroy) as error:
        warn(f"{error} (--help lists the options)")
        return 2
    except BrokenPipeError:
        return 141
    except KeyboardInterrupt:
        return 130
    except (GofastError, MemoryError) as error:
        warn("out of memory" if isinstance(error, MemoryError) else str(error))
        return 1
    except OSError as error:
        warn(f"{error.filename}: {error.strerror}" if error.filename else str(error))
        return 1
    return 0


def end_process(status: int) -> None:
    """Skip the interpreter's clean-up, which is a tenth of a run. `run` has closed the files and flushed the output."""
    os._exit(status)
