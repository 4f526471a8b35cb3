"""Walking a hierarchy, and placing newly read terms in theirs."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence

from msgspec.structs import replace

from gofast.vocabulary.term import Term


def distances(
    starts: Iterable[str], neighbours: Callable[[str], Iterable[str]], steps: int | None = None
) -> dict[str, int]:
    """The fewest steps to everything within reach, nearest first; the starts are at 0. Cycles do no harm."""
    found = dict.fromkeys(starts, 0)
    queue = list(found)
    for node in queue:
        distance = found[node] + 1
        if steps is not None and distance > steps:
            break
        for neighbour in neighbours(node):
            if neighbour not in found:
                found[neighbour] = distance
                queue.append(neighbour)
    return found


def children_of(terms: Iterable[Term]) -> dict[str, list[str]]:
    children = defaultdict(list)
    for term in terms:
        for parent in term.parents:
            children[parent].append(term.code)
    return dict(children)


def tree_parent(number: str) -> str:
    """C04 for C04.557, and the empty string at the top of a branch."""
    return number.rpartition(".")[0]


def placed_by_tree(terms: Sequence[Term]) -> list[Term]:
    """Give the terms the parents and branches that their tree numbers imply."""
    owners = {number: term.code for term in terms for number in term.tree_numbers}
    placed = []
    for term in terms:
        parents = {owners.get(tree_parent(number), term.code): None for number in term.tree_numbers}
        parents.pop(term.code, None)
        branches = {number[0] for number in term.tree_numbers}
        placed.append(replace(term, parents=tuple(parents), hierarchies=tuple(sorted(branches))))
    return placed


def placed_by_roots(terms: Sequence[Term]) -> list[Term]:
    """Give each term the roots above it as its hierarchies. One with no parent and no child is in none."""
    children = children_of(terms)
    roots = defaultdict(list)
    for root in sorted(term.code for term in terms if term.code in children and not term.parents):
        for code in distances([root], lambda code: children.get(code, ())):
            roots[code].append(root)
    return [replace(term, hierarchies=tuple(roots.get(term.code, ()))) for term in terms]
