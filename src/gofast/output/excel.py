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

from gofast.errors import InputError
from gofast.output.columns import Column, as_text, plain
from gofast.output.rows import RowFormatter, Syntax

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


# Each cell starts with its place, which is filled in once its row's number is known: @ is the column and # the row.
_CELL = '<c r="@#"'
_TRUTH = ' t="b"><v>0</v></c>', ' t="b"><v>1</v></c>'
_SYNTAX = Syntax((f'<row r="#">{_CELL}', _CELL, "</row>"), ("><v>", "</v></c>"), _TRUTH, "/>", _text_cell)


def _letters(column: int) -> str:
    return (_letters(column // 26 - 1) if column >= 26 else "") + chr(ord("A") + column % 26)


class ExcelWriter:
    def __init__(self, archive: ZipFile, open_sheet: ExitStack, header: Sequence[str]) -> None:
        self._archive, self._open_sheet, self._header = archive, open_sheet, header
        self._formatter = RowFormatter(_SYNTAX)
        self._widths = [len(name) for name in header]
        self._sheets = self._rows = self._bytes = 0

    def write(self, columns: Sequence[Column]) -> None:
        pieces, row_length = self._formatter.pieces(columns)
        if not self._sheets:
            samples = ([name, *plain(column)[:200]] for name, column in zip(self._header, columns, strict=True))
            self._widths = [max(len(as_text(value)) for value in sample) for sample in samples]
        while pieces:
            if not self._sheets or self._rows == SHEET_ROWS or self._bytes > _SHEET_BYTES:
                self._start_sheet()
            rows = min(len(pieces) // row_length, SHEET_ROWS - self._rows)
            self._add_rows(pieces[: rows * row_length], row_length)
            del pieces[: rows * row_length]

    def finish(self) -> None:
        if not self._sheets:
            self._start_sheet()
        self._end_sheet()
        for name, content in _other_parts(self._sheets).items():
            self._archive.writestr(name, _DECLARATION + content)

    def _add_rows(self, pieces: list[str], row_length: int) -> None:
        numbers = [str(self._rows + row) for row in range(1, len(pieces) // row_length + 1)]
        for column in range(len(self._header)):
            around = pieces[2 * column].replace("@", _letters(column)).split("#")
            pieces[2 * column :: row_length] = [number.join(around) for number in numbers]
        self._bytes += self._sheet.write("".join(pieces).encode(errors="replace"))
        self._rows += len(numbers)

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
        bold = RowFormatter(_SYNTAX._replace(text=lambda name: _text_cell(name, style=2)))
        self._add_rows(*bold.pieces([[name] for name in self._header]))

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
