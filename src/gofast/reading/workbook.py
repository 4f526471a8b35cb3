"""The cells of an Excel or OpenDocument workbook, as text."""

import io
import re
import zipfile
import zlib
from weakref import WeakKeyDictionary

from gofast.reading.source import Source

Sheets = dict[str, list[list[str]]]

UNPACKED_LIMIT = 2 << 30
CELL_LIMIT = 50_000_000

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
            if about.visible == calamine.SheetVisibleEnum.Visible and about.typ == calamine.SheetTypeEnum.WorkSheet:
                rows = workbook.get_sheet_by_name(about.name, load_merged_cells=False).to_python(skip_empty_area=False)
                sheets[about.name] = [list(map(_as_text, row)) for row in rows]
    except (calamine.CalamineError, zipfile.BadZipFile, zlib.error, RuntimeError) as error:
        raise source.error(None, f"not a whole workbook ({error}); if it is a zip archive, unpack it") from None
    return sheets


def _check_size(source: Source, archive: zipfile.ZipFile) -> None:
    """A sheet is held as a full grid, so one stray cell in its far corner would take all memory."""
    if sum(member.file_size for member in archive.infolist()) > UNPACKED_LIMIT:
        raise source.error(None, f"it unpacks to more than the limit of {UNPACKED_LIMIT >> 30} GB")
    for name in filter(re.compile("xl/worksheets/").match, archive.namelist()):
        with archive.open(name) as member:
            corner = re.search(rb'<dimension ref="\w+:([A-Z]{1,3})(\d{1,7})"', member.read(4096))
        columns = sum((letter - 64) * 26**place for place, letter in enumerate(corner[1][::-1])) if corner else 0
        if corner and columns * int(corner[2]) > CELL_LIMIT:
            cell = (corner[1] + corner[2]).decode()
            raise source.error(None, f"a sheet reaches to {cell}, past the limit of {CELL_LIMIT:,} cells")


def _as_text(cell: object) -> str:
    """Spreadsheets keep every number as a float."""
    return str(int(cell) if isinstance(cell, float) and cell.is_integer() else cell)
