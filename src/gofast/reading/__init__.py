"""What every reader shares: finding and opening files, and their text, tables, XML and JSON."""

from gofast.reading._spaces import tidy
from gofast.reading.files import PathName, list_files
from gofast.reading.identifiers import as_doi, as_pmid, clean_id
from gofast.reading.inputs import Input, rereadable
from gofast.reading.json import decode_json, json_values
from gofast.reading.missing import unless_missing
from gofast.reading.passed_over import PassedOver
from gofast.reading.source import NOT_UTF8, RECORD_LIMIT, TOO_LONG, Source, open_source
from gofast.reading.tables import Table, column_key, column_places, column_series, find_table, table_rows
from gofast.reading.workbook import sheets_of
from gofast.reading.xml import Element, text_of, xml_records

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
