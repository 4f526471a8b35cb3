"""Excel workbooks (ECMA-376). Text is stored as text, so nothing in it becomes a formula, a date or a link.

XlsxWriter and openpyxl run Python for every cell, which takes several times as long as making the suggestions. A plain
table needs so little of the format that its rows are joined here as a TSV's are, and streamed into the archive.
"""

import io
import re
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from html import escape
from zipfile import ZIP_DEFLATED, ZipFile

import numpy as np

from gofast.errors import InputError
from gofast.output.rows import Column, RowFormatter, Syntax, height, speller

# A longer table goes on in the next sheet.
SHEET_ROWS = 1_048_576
_SHEET_BYTES = 1 << 30  # Well under the size from which a zip archive needs its 64-bit form.
_CELL_CHARACTERS = 32_767
_WIDEST = 60

_SCHEMAS = "http://schemas.openxmlformats.org"
_MAIN = f'xmlns="{_SCHEMAS}/spreadsheetml/2006/main"'
_RELATIONS = f"{_SCHEMAS}/officeDocument/2006/relationships"
_DECLARATION = '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n'
_FONT = '<sz val="11"/><name val="Calibri"/>'
# Style 1 has the number format Text, so that a cell stays text when someone edits it. Style 2 is bold.
_STYLES = (
    f'<styleSheet {_MAIN}><fonts count="2"><font>{_FONT}</font><font><b/>{_FONT}</font></fonts><fills count="2">'
    '<fill><patternFill patternType="none"/></fill><fill><patternFill patternType="gray125"/></fill></fills>'
    '<borders count="1"><border/></borders><cellStyleXfs count="1"><xf/></cellStyleXfs><cellXfs count="3">'
    '<xf xfId="0"/><xf numFmtId="49" xfId="0" applyNumberFormat="1"/><xf fontId="1" xfId="0" applyFont="1"/></cellXfs>'
    '<cellStyles count="1"><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles></styleSheet>'
)
_FROZEN_HEADER = '<pane ySplit="1" topLeftCell="A2" activePane="bottomLeft" state="frozen"/>'
# What XML cannot hold is written as _xHHHH_, and so is the underscore of any text that looks like that.
_CODED = re.compile("[\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9a-fA-F]{4}_)")


def _text_cell(text: str, style: int = 1) -> str:
    if not text:
        return "/>"
    coded = _CODED.sub(lambda found: f"_x{ord(found[0]):04X}_", escape(text[:_CELL_CHARACTERS], quote=False))
    spaced = ' xml:space="preserve"' * (text != text.strip())
    return f' t="inlineStr" s="{style}"><is><t{spaced}>{coded}</t></is></c>'


# A cell is spelled from after its place, as in <c r="B7".
_NUMBER = "><v>", "</v></c>"
_SYNTAX = Syntax(
    speller(_text_cell, _NUMBER, truth=(' t="b"><v>0</v></c>', ' t="b"><v>1</v></c>'), empty="/>"),
    number=_NUMBER,
    text=(' t="inlineStr" s="1"><is><t>', "</t></is></c>"),
    special="<>&_",
)


def _letters(column: int) -> str:
    return (_letters(column // 26 - 1) if column >= 26 else "") + chr(ord("A") + column % 26)


def _width(column: Column, n_rows: int) -> int:
    """The most characters in its first rows."""
    cells = RowFormatter(["", ""], Syntax(speller(str))).groups([column], np.arange(n_rows + 1))
    return max((len(cell.decode()) for cell in cells), default=0)


class ExcelWriter:
    def __init__(self, archive: ZipFile, open_sheet: ExitStack, header: Sequence[str]) -> None:
        self._archive, self._open_sheet, self._header = archive, open_sheet, header
        cells = "".join(f'<c r="{_letters(column)}%s"%s' for column in range(len(header)))
        self._formatter = RowFormatter(f'<row r="%s">{cells}</row>'.split("%s"), _SYNTAX)
        self._widths = [len(name) for name in header]
        self._sheets = self._rows = self._bytes = 0

    def write(self, columns: Sequence[Column]) -> None:
        first, end = 0, height(columns)
        if not self._sheets:
            self._widths = [
                max(len(name), _width(column, min(end, 200)))
                for name, column in zip(self._header, columns, strict=True)
            ]
        while first < end:
            if not self._sheets or self._rows == SHEET_ROWS or self._bytes > _SHEET_BYTES:
                self._start_sheet()
            rows = min(end - first, SHEET_ROWS - self._rows)
            self._add_rows(columns, first, first + rows)
            first += rows

    def finish(self) -> None:
        if not self._sheets:
            self._start_sheet()
        self._end_sheet()
        for name, content in _other_parts(self._sheets).items():
            self._archive.writestr(name, _DECLARATION + content)

    def _add_rows(self, columns: Sequence[Column], first: int, end: int) -> None:
        numbers = [b"%d" % (self._rows + 1 + row - first) for row in range(end)]
        placed = [numbers, *(part for column in columns for part in (numbers, column))]
        self._bytes += self._sheet.write(self._formatter.groups(placed, np.array([first, end]))[0])
        self._rows += end - first

    def _start_sheet(self) -> None:
        if self._sheets:
            self._end_sheet()
        self._sheets, self._rows, self._bytes = self._sheets + 1, 0, 0
        self._sheet = self._open_sheet.enter_context(self._archive.open(f"xl/worksheets/sheet{self._sheets}.xml", "w"))
        widths = "".join(
            f'<col min="{number}" max="{number}" width="{min(width + 3, _WIDEST)}" customWidth="1"/>'
            for number, width in enumerate(self._widths, 1)
        )
        self._sheet.write(
            f'{_DECLARATION}<worksheet {_MAIN}><sheetViews><sheetView workbookViewId="0">{_FROZEN_HEADER}</sheetView>'
            f"</sheetViews><cols>{widths}</cols><sheetData>".encode()
        )
        self._add_rows([[_text_cell(name, style=2).encode(errors="replace")] for name in self._header], 0, 1)

    def _end_sheet(self) -> None:
        self._sheet.write(b"</sheetData></worksheet>")
        self._open_sheet.close()


def _other_parts(n_sheets: int) -> dict[str, str]:
    """The styles, and the lists that tie the sheets into a workbook."""

    def relationships(kinds: dict[str, str]) -> str:
        listed = "".join(
            f'<Relationship Id="rId{number}" Type="{_RELATIONS}/{kind}" Target="{path}"/>'
            for number, (path, kind) in enumerate(kinds.items(), 1)
        )
        return f'<Relationships xmlns="{_SCHEMAS}/package/2006/relationships">{listed}</Relationships>'

    numbers, media = range(1, n_sheets + 1), "application/vnd.openxmlformats"
    parts = {f"worksheets/sheet{number}.xml": "worksheet" for number in numbers} | {"styles.xml": "styles"}
    types = "".join(
        f'<Override PartName="/xl/{path}" ContentType="{media}-officedocument.spreadsheetml.{kind}+xml"/>'
        for path, kind in (parts | {"workbook.xml": "sheet.main"}).items()
    )
    sheets = "".join(f'<sheet name="Sheet{number}" sheetId="{number}" r:id="rId{number}"/>' for number in numbers)
    return {
        "[Content_Types].xml": f'<Types xmlns="{_SCHEMAS}/package/2006/content-types"><Default Extension="rels" '
        f'ContentType="{media}-package.relationships+xml"/>{types}</Types>',
        "_rels/.rels": relationships({"xl/workbook.xml": "officeDocument"}),
        "xl/_rels/workbook.xml.rels": relationships(parts),
        "xl/workbook.xml": f'<workbook {_MAIN} xmlns:r="{_RELATIONS}"><bookViews><workbookView/></bookViews>'
        f"<sheets>{sheets}</sheets></workbook>",
        "xl/styles.xml": _STYLES,
    }


@contextmanager
def open_excel(file: io.BufferedIOBase, header: Sequence[str]) -> Iterator[ExcelWriter]:
    if file.isatty():
        raise InputError("an Excel workbook cannot be shown in a terminal: name a file with --output")
    with ZipFile(file, "w", ZIP_DEFLATED, compresslevel=1) as archive, ExitStack() as open_sheet:
        writer = ExcelWriter(archive, open_sheet, header)
        yield writer
        writer.finish()
