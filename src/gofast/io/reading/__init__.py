"""What every reader shares: finding and opening files, and their text, tables, XML and JSON."""

from gofast.io.reading.cells import tidy, unless_missing
from gofast.io.reading.files import PathName, list_files
from gofast.io.reading.identifiers import as_doi, as_pmid, clean_id
from gofast.io.reading.json import decode_json, json_values
from gofast.io.reading.passed_over import PassedOver
from gofast.io.reading.source import NOT_UTF8, RECORD_LIMIT, TOO_LONG, Input, Source, open_source, rereadable
from gofast.io.reading.tables import Table, column_key, column_places, column_series, find_table, table_rows
from gofast.io.reading.workbook import sheets_of
from gofast.io.reading.xml import Element, text_of, xml_records

__all__ = [
    "NOT_UTF8",
    "RECORD_LIMIT",
    "TOO_LONG",
    "Element",
    "Input",
    "PassedOver",
    "PathName",
    "Source",
    "Table",
    "as_doi",
    "as_pmid",
    "clean_id",
    "column_key",
    "column_places",
    "column_series",
    "decode_json",
    "find_table",
    "json_values",
    "list_files",
    "open_source",
    "rereadable",
    "sheets_of",
    "table_rows",
    "text_of",
    "tidy",
    "unless_missing",
    "xml_records",
]
