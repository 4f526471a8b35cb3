"""The errors and warnings that gofast raises on purpose. The commands print each as one line."""


class GofastError(Exception):
    """A failure that the user can mend."""


class InputError(GofastError, ValueError):
    """Bad input or a bad setting. The message says where, what is wrong, and what would work."""

    @classmethod
    def at(cls, source: object, line: int | None, problem: str) -> "InputError":
        """Name a place in a file: ``train.tsv, line 12: expected 2 fields, found 1``."""
        return cls(f"{source}: {problem}" if line is None else f"{source}, line {line}: {problem}")


class GofastWarning(UserWarning):
    """The result stands, but the user should know how it came about."""


class ConvergenceWarning(GofastWarning):
    """The solver stopped at its iteration limit."""
