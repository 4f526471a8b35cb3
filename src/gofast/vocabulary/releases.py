"""Carrying a model's codes over to another release of its vocabulary."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from gofast.core.errors import InputError
from gofast.vocabulary.vocabulary import Vocabulary, require_loaded


@dataclass(frozen=True)
class ReleaseMap:
    targets: list[str | None]  # What each old code is now, or None if retired or barred. Several may have become one.
    added: list[str]  # Codes worth suggesting that the old release lacked and that no old code became.
    counts: dict[str, int]  # Of the old codes: kept, merged, replaced, retired. Then new.
    release: str | None

    def summary(self) -> str:
        changes = ", ".join(f"{count:,} {change}" for change, count in self.counts.items())
        return f"the model's codes in {f'release {self.release}' if self.release else 'this vocabulary'}: {changes}"


def map_release(codes: Sequence[str], old: Vocabulary | None, new: Vocabulary) -> ReleaseMap:
    """Follow each code into `new`. `old` is the vocabulary that the codes came from, if there was one.

    Raises InputError if `new` has never heard of most of them: then it is some other vocabulary.
    """
    require_loaded(new)
    traced = [(None, "barred") if now and new.is_barred(now) else (now, fate) for now, fate in map(new.trace, codes)]
    fates = Counter(fate for _, fate in traced)
    if 2 * fates["unknown"] > len(codes):
        example = next(code for code, (_, fate) in zip(codes, traced, strict=True) if fate == "unknown")
        raise InputError(
            f"{fates['unknown']:,} of the model's {len(codes):,} codes, such as {example}, are not in this vocabulary: "
            "give a release of the one that it was trained with"
        )
    targets = [target for target, _ in traced]
    known = {*targets, *(old or ())}
    added = [code for code in new.suggestible if code not in known]
    counts = {
        "kept": fates["current"] + fates["named"],
        "merged": fates["merged"],
        "replaced": fates["replaced"],
        "retired": targets.count(None),
        "new": len(added),
    }
    return ReleaseMap(targets, added, counts, new.release)
