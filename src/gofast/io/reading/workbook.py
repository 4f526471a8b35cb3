"""The cells of an Excel or OpenDocument workbook, as text."""

import io
import re
import zipfile
import zlib
from weakref import WeakKeyDictionary

from gofast.io.reading.source import Source

Sheets = dict[str, list[list[str]]]

UNPACKED_LIMIT = 2 << 30
CELL_LIMIT = 50_000_000
EMPTY_CELL_LIMIT = 2_000_000  # In all sheets together, beyond the gaps of an ordinary table.

_MOST_CELLS_A_BYTE = 30
_NEARLY_EMPTY = "but is nearly empty: delete the rows and columns beyond the table, or save it as CSV"
_FILLED_COLUMN = re.compile(rb'c r="([A-Z]{1,3})[^>/]*>')
_LAST_FILLED_ROW = re.compile(rb'.*c r="[A-Z]{1,3}(\d{1,7})"[^>/]*>', re.DOTALL)

# A source is read once, but several readers may look for their header in it.
_opened: WeakKeyDictionary[Source, Sheets] = WeakKeyDictionary()


def sheets_of(source: Source) -> Sheets:
    """Return the rows of each visible sheet, by its name."""
    if source not in _opened:
        _opened[source] = _read(source)
    return _opened[source]


def _read(source: Source) -> Sheets:
    try:
        import python_calamine as calamine
    except ImportError:
        raise source.error(None, 'reading Excel needs an extra: pip install "gofast[excel]"') from None

    content = io.BytesIO(b"".join(source.blocks()))
    sheets = {}
    try:
        if zipfile.is_zipfile(content):
            with zipfile.ZipFile(content) as archive:
                _check_size(source, archive)
        content.seek(0)
        workbook = calamine.CalamineWorkbook.from_filelike(content)
        for about in workbook.sheets_metadata:
            if about.visible == calamine.SheetVisibleEnum.Hidden:
                source.pass_over("left out {count} hidden sheet(s)", about.name)
            elif about.visible == calamine.SheetVisibleEnum.Visible and about.typ == calamine.SheetTypeEnum.WorkSheet:
                sheet = workbook.get_sheet_by_name(about.name, load_merged_cells=False)
                # Only .xlsx shows its size before it is opened. No filled table of another kind packs so tightly.
                last_row, last_column = sheet.end or (0, 0)
                if last_row * (last_column + 1) > EMPTY_CELL_LIMIT + _MOST_CELLS_A_BYTE * content.getbuffer().nbytes:
                    raise source.error(None, f"a sheet reaches to row {last_row + 1:,} {_NEARLY_EMPTY}")
                rows = sheet.to_python(skip_empty_area=False)
                sheets[about.name] = [[cell if type(cell) is str else _as_text(cell) for cell in row] for row in rows]
    except (calamine.CalamineError, zipfile.BadZipFile, zlib.error, RuntimeError) as error:
        raise source.error(None, f"not a whole workbook ({error}); if it is a zip archive, unpack it") from None
    return sheets


def _check_size(source: Source, archive: zipfile.ZipFile) -> None:
    """A sheet is held as a full grid, so one stray cell in its far corner would take all memory."""
    if sum(member.file_size for member in archive.infolist()) > UNPACKED_LIMIT:
        raise source.error(None, f"it unpacks to more than the limit of {UNPACKED_LIMIT >> 30} GB")
    spare = EMPTY_CELL_LIMIT
    for sheet in archive.infolist():
        if not sheet.filename.startswith("xl/worksheets/"):
            continue
        column, row = _far_corner(archive, sheet)
        cells = row * sum((ord(letter) - 64) * 26**place for place, letter in enumerate(column[::-1]))
        if cells > CELL_LIMIT:
            raise source.error(None, f"a sheet reaches to {column}{row}, past the limit of {CELL_LIMIT:,} cells")
        spare -= max(0, cells - sheet.file_size // 2)  # A filled cell takes some 30 bytes, so it pays for 15.
        if spare < 0:
            raise source.error(None, f"a sheet reaches to {column}{row} {_NEARLY_EMPTY}")


def _far_corner(archive: zipfile.ZipFile, sheet: zipfile.ZipInfo) -> tuple[str, int]:
    """The last column and row with a value. The size that a sheet declares may be absent, or count formatted cells."""
    columns, last_row, block = {b""}, 0, b""
    with archive.open(sheet) as member:
        while more := member.read(1 << 20):
            block = block[-200:] + more
            columns.update(_FILLED_COLUMN.findall(block))
            if found := _LAST_FILLED_ROW.match(block):
                last_row = max(last_row, int(found[1]))
    return max(columns, key=lambda letters: (len(letters), letters)).decode(), last_row


def _as_text(cell: object) -> str:
    """Spreadsheets keep every number as a float."""
    return str(int(cell) if isinstance(cell, float) and cell.is_integer() else cell)
