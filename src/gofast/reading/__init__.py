"""What every reader shares: finding and opening files, and their text, tables, XML and JSON."""

from gofast.reading.files import PathName, list_files
from gofast.reading.identifiers import as_pmid, clean_id
from gofast.reading.json import decode_json
from gofast.reading.source import RECORD_LIMIT, Source, open_source
from gofast.reading.spaces import tidy
from gofast.reading.tables import Table, column_key, find_table, table_rows
from gofast.reading.xml import text_of, xml_records

__all__ = [
    "RECORD_LIMIT",
    "PathName",
    "Source",
    "Table",
    "as_pmid",
    "clean_id",
    "column_key",
    "decode_json",
    "find_table",
    "list_files",
    "open_source",
    "table_rows",
    "text_of",
    "tidy",
    "xml_records",
]
