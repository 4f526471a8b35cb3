"""Walking a hierarchy, and placing newly read terms in theirs."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property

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


class Tree:
    """Tree numbers such as MeSH's: C04.557 lies under C04. A term may have several.

    A path must keep to one tree. Eye is under both Face and Sense Organs, but Eyebrows only under the first Eye.
    """

    def __init__(self, terms: Iterable[Term]) -> None:
        self.owners = {number: term.code for term in terms for number in term.tree_numbers}

    @staticmethod
    def above(number: str) -> list[str]:
        return [number.rpartition(".")[0]] if "." in number else []

    def below(self, number: str) -> list[str]:
        return self._children.get(number, [])

    def codes(self, numbers: Iterable[str], links: Callable[[str], list[str]], steps: int | None) -> dict[str, int]:
        """The distance to each code within reach of these numbers, going `above` or `below`, nearest first."""
        found: dict[str, int] = {}
        for number, distance in distances(numbers, links, steps).items():
            if number in self.owners:
                found.setdefault(self.owners[number], distance)
        return found

    @cached_property
    def _children(self) -> dict[str, list[str]]:
        children = defaultdict(list)
        for number in distances(self.owners, self.above):  # This includes any that the file skips.
            for parent in self.above(number):
                children[parent].append(number)
        return children


def placed_by_tree(terms: Sequence[Term]) -> list[Term]:
    """Give the terms the parents and branches that their tree numbers imply."""
    tree, placed = Tree(terms), []
    for term in terms:
        parents = {
            tree.owners.get(above, term.code): None for number in term.tree_numbers for above in tree.above(number)
        }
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
