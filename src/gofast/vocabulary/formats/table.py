"""Tables of codes and names: MeSH descriptors with their entry terms and tree numbers, Annif's, or anyone's own."""

import re
from collections.abc import Iterator

from gofast.io.reading import Source, tidy, unless_missing
from gofast.io.reading.status_columns import MarkedTable, Wording, find_marked_table, unmarked_rows
from gofast.vocabulary.formats.checks import OTHER_LANGUAGES, require_parents, without_repeats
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
    "replaced_by": ("replaced by", "replacement", "superseded by"),
}
_LISTS = ("synonyms", "tree_numbers", "parents", "replaced_by")
_GONE = ("obsolete", "deprecated", "retired", "inactive", "deleted", "withdrawn", "discontinued", "superseded")
_STATUS = Wording(
    affirming=("status", "term status", "code status", "active", "current", "valid", "in use"),
    denying=_GONE,
    holds=("active", "current", "valid", "live", "approved", "published", "released", "new", "in use"),
    fails=(*_GONE, "obsoleted", "removed", "replaced", "merged", "entry withdrawn"),
    harmless=("notation", "definition", "definitions", "description", "scope note", "cui", "semantic types"),
)
# A semicolon within brackets belongs to the name, as in t(9;22).
_BETWEEN_SYNONYMS = re.compile(r";(?![^(\[]{0,100}[)\]])")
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
    table = find_marked_table(source, columns, ["code", "name"], _STATUS, _LISTS)
    if table is None and (nameless := find_marked_table(source, _COLUMNS, ["code"], _STATUS, _LISTS)):
        headers = [name.strip() for name in nameless.header if name.strip()]
        if len(headers) == len(nameless.fields) + len(nameless.marking):
            table = nameless
        elif headers[0] == nameless.fields["code"]:
            raise source.error(None, f"cannot tell which column has the names: call it `name` ({', '.join(headers)})")
    terms = without_repeats(list(_named_columns(source, table)) if table else _two_columns(source))
    if any(term.tree_numbers for term in terms):
        unplaced = sum(bool(term.parents) and not term.tree_numbers for term in terms)
        source.pass_over("left out the parents of {count} term(s) with no tree number", count=unplaced)
        return placed_by_tree(terms), None
    require_parents(source, terms)
    return placed_by_roots(terms), None


def _named_columns(source: Source, table: MarkedTable) -> Iterator[Term]:
    # Annif marks a deprecated subject by leaving out its label.
    nameless_is_obsolete = table.fields["code"].lower() == "uri" and "name" in table.fields
    for line, (label, name, synonyms, tree_numbers, parents, successors, *translations), is_live in table:
        if not label:
            raise source.error(line, f"the column {table.fields['code']!r} is empty")
        code, replaced_by = short_id(label), _codes(successors)
        name = next(filter(None, [name, *translations]), "")
        if translations:
            source.pass_over(OTHER_LANGUAGES, count=len(set(translations) - {name, ""}))
        yield Term(
            code,
            tidy(name),
            synonyms=tuple(map(Synonym, _parts(_BETWEEN_SYNONYMS.sub("|", synonyms) if ";" in synonyms else synonyms))),
            parents=_codes(parents.replace(_TOP_CLASS, "")),
            replaced_by=replaced_by,
            tree_numbers=tuple(_parts(tree_numbers.replace(";", "|").replace(",", "|"))),
            obsolete=is_live is False or bool(replaced_by and not table.marking) or (nameless_is_obsolete and not name),
            uri="" if code == label else _own_uri(label, code),
        )


def _parts(cell: str) -> Iterator[str]:
    return filter(None, map(str.strip, cell.replace("\n", "|").split("|")))


def _codes(cell: str) -> tuple[str, ...]:
    return tuple(map(short_id, _parts(unless_missing(cell).replace(";", "|")))) if cell else ()


def _own_uri(label: str, code: str) -> str:
    """The file's URI for a code, where it is not the usual one: Annif matches URIs letter by letter."""
    uri = label.strip("<>")
    return uri if "://" in uri and uri != uri_of(code) else ""


def _two_columns(source: Source) -> list[Term]:
    """A code and a name, with no header that gofast knows. Annif's TSV has a third column, which is a notation."""
    rows = list(unmarked_rows(source, _STATUS))
    opening = [cells for _, cells in rows[:100]]
    coded = [2 * sum(looks_like_code(c[i]) for c in opening if len(c) > i) > len(opening) for i in (0, 1)]
    if coded == [False, True]:
        rows = [(line, [*cells[1::-1], *cells[2:]]) for line, cells in rows]
    if any(coded):  # What stands above the first code is a title or a header.
        rows = rows[next(index for index, (_, cells) in enumerate(rows) if _is_data(cells)) :]
    terms = []
    for line, cells in rows:
        label, name = [*cells, ""][:2]
        is_annif = label.startswith("<") and label.endswith(">")
        if (
            not label
            or (any(cells[2:]) and not any(coded) and not is_annif)
            or (len(cells) < 2 and not looks_like_code(label))
        ):
            raise source.error(
                line,
                "expected a code and a name. Give the table a header with `code` and `name`, or use OBO, "
                "OBO Graph JSON, MeSH descriptor XML or SKOS",
            )
        if mark := next((cell for cell in cells[2:] if cell.casefold() in _STATUS.fails), None):
            raise source.error(line, f"to read {mark!r}, give the table a header with `code`, `name` and `status`")
        if any(cells[2 + is_annif :]):
            source.pass_over("left out what follows the name in {count} row(s), as there is no header", line=line)
        code = short_id(label)
        terms.append(Term(code, tidy(name), obsolete=is_annif and not name, uri=_own_uri(label, code)))
    return terms


def _is_data(cells: list[str]) -> bool:
    return looks_like_code(cells[0]) or (any(cells[1:]) and " " not in cells[0] and cells[0][-1:].isdigit())
