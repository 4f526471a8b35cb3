"""Tables of codes and names: MeSH descriptors with their entry terms and tree numbers, Annif's, or anyone's own."""

import re
from collections.abc import Iterator

from gofast.reading import Source, Table, find_table, table_rows, tidy
from gofast.vocabulary.formats.checks import require_parents, without_repeats
from gofast.vocabulary.hierarchy import placed_by_roots, placed_by_tree
from gofast.vocabulary.identifiers import looks_like_code, short_id, uri_of
from gofast.vocabulary.term import Synonym, Term

_COLUMNS = {
    "code": (
        *("code", "ui", "descriptor ui", "desc ui", "unique id", "go id", "mesh id", "mesh ui", "term id", "class id"),
        *("id", "identifier", "accession", "uri", "iri"),
    ),
    "name": (
        *("name", "label", "label en", "preferred label", "pref label", "preferred term", "descriptor name"),
        *("term name", "go name", "go term", "mesh heading", "mesh term", "heading", "term", "descriptor"),
        "description",
    ),
    "synonyms": ("entry terms", "synonyms", "synonym", "alt labels", "alt label", "aliases"),
    "tree_numbers": ("tree numbers", "tree number"),
    "parents": ("parents", "parent", "parent id", "parent code", "broader", "is a"),
    "obsolete": ("obsolete", "is obsolete", "deprecated"),
}
_TOP_CLASS = "http://www.w3.org/2002/07/owl#Thing"  # BioPortal gives it as the parent of each root.
_ANNIF_LABEL = re.compile(r"\blabel_[a-z]{2,3}\b")
_MESH_TEXT = re.compile(r"\s*\*NEWRECORD|(?:[^;\t\n]+;[A-Z]\d\d[.\d]*\n){3}")


def recognises(source: Source) -> bool:
    return not source.xml_root and not source.head.lstrip().startswith(("{", "[", "!"))


def read(source: Source) -> tuple[list[Term], str | None]:
    if _MESH_TEXT.match(source.head):
        raise source.error(None, "MeSH's .bin files are not read: use its descriptor XML, from `gofast download mesh`")
    # Annif has a column for each language. Those after the first stand in for it where it is empty.
    languages = _ANNIF_LABEL.findall(source.head.partition("\n")[0])
    columns = _COLUMNS | {"name": (*_COLUMNS["name"], *languages)} | {header: (header,) for header in languages}
    table = find_table(source, columns, required=["code", "name"])
    if table is None and (nameless := find_table(source, _COLUMNS, required=["code"])):
        headers = [name.strip() for name in nameless.header if name.strip()]
        if len(headers) == len(nameless.fields):
            table = nameless
        elif headers[0] == nameless.fields["code"]:
            raise source.error(None, f"cannot tell which column has the names: call it `name` ({', '.join(headers)})")
    terms = without_repeats(list(_named_columns(source, table)) if table else _two_columns(source))
    if table and "tree_numbers" in table.fields:
        return placed_by_tree(terms), None
    require_parents(source, terms)
    return placed_by_roots(terms), None


def _named_columns(source: Source, table: Table) -> Iterator[Term]:
    # Annif marks a deprecated subject by leaving out its label.
    nameless_is_obsolete = table.fields["code"].lower() == "uri" and "name" in table.fields
    for line, (label, name, synonyms, tree_numbers, parents, obsolete, *translations) in table:
        if not label:
            raise source.error(line, f"the column {table.fields['code']!r} is empty")
        code = short_id(label)
        name = next(filter(None, [name, *translations]), "")
        parents = parents.replace(_TOP_CLASS, "")
        yield Term(
            code,
            tidy(name),
            synonyms=tuple(map(Synonym, _parts(synonyms))),
            parents=tuple(map(short_id, _parts(parents.replace(";", "|")))) if parents else (),
            tree_numbers=tuple(_parts(tree_numbers.replace(";", "|").replace(",", "|"))),
            obsolete=obsolete.lower() in ("true", "yes", "1") or (nameless_is_obsolete and not name),
            uri="" if code == label else _own_uri(label, code),
        )


def _parts(cell: str) -> Iterator[str]:
    return filter(None, map(str.strip, cell.split("|")))


def _own_uri(label: str, code: str) -> str:
    """The file's URI for a code, where it is not the usual one: Annif matches URIs letter by letter."""
    uri = label.strip("<>")
    return uri if "://" in uri and uri != uri_of(code) else ""


def _two_columns(source: Source) -> list[Term]:
    """A code and a name, with no header that gofast knows. Annif's TSV has a third column, which is a notation."""
    rows = list(table_rows(source))
    opening = [cells for _, cells in rows[:100]]
    coded = [2 * sum(looks_like_code(c[i]) for c in opening if len(c) > i) > len(opening) for i in (0, 1)]
    if coded == [False, True]:
        rows = [(line, cells[1::-1]) for line, cells in rows]
    if any(coded):  # What stands above the first code is a title or a header.
        rows = rows[next(index for index, (_, cells) in enumerate(rows) if _is_data(cells)) :]
    terms = []
    for line, cells in rows:
        label, name = [*cells, ""][:2]
        is_annif = label.startswith("<") and label.endswith(">")
        if (
            not label
            or (any(cells[2:]) and not coded[0] and not is_annif)
            or (len(cells) < 2 and not looks_like_code(label))
        ):
            raise source.error(
                line,
                "expected a code and a name. Give the table a header with `code` and `name`, or use OBO, "
                "OBO Graph JSON, MeSH descriptor XML or SKOS",
            )
        code = short_id(label)
        terms.append(Term(code, tidy(name), obsolete=is_annif and not name, uri=_own_uri(label, code)))
    return terms


def _is_data(cells: list[str]) -> bool:
    return looks_like_code(cells[0]) or (any(cells[1:]) and " " not in cells[0] and cells[0][-1:].isdigit())
