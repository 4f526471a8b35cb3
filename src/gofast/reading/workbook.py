"""The cells of an Excel or OpenDocument workbook, as text."""

import io
import zipfile
from weakref import WeakKeyDictionary

from gofast.reading.source import Source

Sheets = dict[str, list[list[str]]]

UNPACKED_LIMIT = 2 << 30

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
                if sum(member.file_size for member in archive.infolist()) > UNPACKED_LIMIT:
                    raise source.error(None, f"it unpacks to more than the limit of {UNPACKED_LIMIT >> 30} GB")
        content.seek(0)
        workbook = calamine.CalamineWorkbook.from_filelike(content)
        for about in workbook.sheets_metadata:
            if about.visible == calamine.SheetVisibleEnum.Visible and about.typ == calamine.SheetTypeEnum.WorkSheet:
                rows = workbook.get_sheet_by_name(about.name).to_python(skip_empty_area=False)
                sheets[about.name] = [list(map(_as_text, row)) for row in rows]
    except (calamine.CalamineError, zipfile.BadZipFile) as error:
        raise source.error(None, f"not a whole workbook ({error}); if it is a zip archive, unpack it") from None
    return sheets


def _as_text(cell: object) -> str:
    """Spreadsheets keep every number as a float."""
    return str(int(cell) if isinstance(cell, float) and cell.is_integer() else cell)
