"""A Document as a Word file, with named styles, real tables, and captions that Word can renumber."""

import io
from datetime import UTC, datetime
from pathlib import Path
from xml.sax.saxutils import escape

import docx
from docx.document import Document as WordFile
from docx.enum.style import WD_STYLE_TYPE
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls, qn
from docx.oxml.xmlchemy import BaseOxmlElement
from docx.shared import Cm, Emu, Pt, RGBColor
from docx.text.paragraph import Paragraph as WordParagraph

from .. import progress
from ..picture import PictureStyle
from .document import (
    ACCENT,
    INK,
    MARGIN,
    MUTED,
    PADDING,
    PAPER_HEIGHT,
    PAPER_WIDTH,
    Caption,
    Document,
    Draw,
    Grid,
    Heading,
    Paragraph,
    Picture,
)

# In centimetres: a page holds this with a heading, a caption and a note.
_TALLEST = 19
# Size, colour, boldness, and the space before and after, in points.
_STYLES = {
    "Normal": (10.5, INK, False, 0, 6),
    "Title": (22, INK, True, 0, 4),
    "Subtitle": (10.5, MUTED, False, 0, 12),
    "Heading 1": (14, ACCENT, True, 18, 6),
    "Heading 2": (10.5, INK, True, 8, 2),
    "Caption": (10, INK, False, 10, 5),
    "Table Text": (9, INK, False, 1.5, 1.5),
    "Small Table Text": (8, INK, False, 1.5, 1.5),
    "Figure": (10, INK, False, 0, 0),
    "Note": (8.5, MUTED, False, 5, 10),
    "Footer": (9, MUTED, False, 0, 0),
}


def write_word(document: Document, path: Path, draw: Draw, style: PictureStyle) -> None:
    word = _blank(document)
    word.add_paragraph(document.title, "Title")
    word.add_paragraph(document.subtitle, "Subtitle")
    for place, block in enumerate(document.blocks):
        progress.report(place / len(document.blocks))
        match block:
            case Heading(text, level):
                word.add_heading(text, level)
            case Paragraph(text):
                word.add_paragraph(text)
            case Grid():
                _caption(word, block.caption).addnext(_table(block))
                _note(word, block.caption)
            case Picture():
                _caption(word, block.caption)
                image = io.BytesIO(draw(block.figure, document.locale, "png", block.styled(style)))
                shape = word.add_paragraph(style="Figure").add_run().add_picture(image, width=Cm(block.width))
                if (excess := shape.height / Cm(_TALLEST)) > 1:
                    shape.width, shape.height = Emu(int(shape.width / excess)), Cm(_TALLEST)
                shape._inline.docPr.set("descr", block.caption.title)
                _note(word, block.caption)
    word.save(str(path))


def _blank(document: Document) -> WordFile:
    word = docx.Document()
    about = word.core_properties
    about.title, about.author, about.comments = document.title[:255], "", ""
    about.created = about.modified = datetime.now(UTC)
    page = word.sections[0]
    page.page_width, page.page_height = Cm(PAPER_WIDTH), Cm(PAPER_HEIGHT)
    page.left_margin = page.right_margin = page.top_margin = page.bottom_margin = Cm(MARGIN)
    for language in word.styles.element.iter(qn("w:lang")):
        language.set(qn("w:val"), {"en": "en-GB", "es": "es-ES"}[document.locale.language])
    # Without this, Word opens the file in the compatibility mode of 2007.
    for setting in word.settings.element.iter(qn("w:compatSetting")):
        if setting.get(qn("w:name")) == "compatibilityMode":
            setting.set(qn("w:val"), "15")
    for name, (points, colour, bold, before, after) in _STYLES.items():
        style = word.styles[name] if name in word.styles else word.styles.add_style(name, WD_STYLE_TYPE.PARAGRAPH)
        style.element._remove_rPr()
        font, shape = style.font, style.paragraph_format
        font.name, font.size, font.bold, font.color.rgb = "Arial", Pt(points), bold, RGBColor.from_string(colour[1:])
        shape.space_before, shape.space_after = Pt(before), Pt(after)
        shape.line_spacing = 1.2 if name == "Normal" else 1.0
        shape.keep_with_next = name not in ("Normal", "Note", "Footer")
        shape.keep_together, shape.widow_control = name != "Normal", True
        if name in ("Figure", "Footer"):
            shape.alignment = WD_ALIGN_PARAGRAPH.CENTER
    _field(page.footer.paragraphs[0], "PAGE", "1")
    return word


def _field(paragraph: WordParagraph, code: str, shown: str, bold: bool = False) -> None:
    run = f"<w:r>{'<w:rPr><w:b/></w:rPr>' * bold}<w:t>{shown}</w:t></w:r>"
    paragraph._p.append(parse_xml(f'<w:fldSimple {nsdecls("w")} w:instr=" {code} ">{run}</w:fldSimple>'))


def _caption(word: WordFile, caption: Caption) -> BaseOxmlElement:
    paragraph = word.add_paragraph(style="Caption")
    paragraph.add_run(f"{caption.kind} ").bold = True
    _field(paragraph, rf"SEQ {caption.kind} \* ARABIC", str(caption.number), bold=True)
    paragraph.add_run(f"\n{caption.title}").italic = True
    return paragraph._p


def _note(word: WordFile, caption: Caption) -> None:
    """Even an empty one is written: it ends the run of paragraphs that are kept on one page."""
    paragraph = word.add_paragraph(style="Note")
    if caption.note:
        paragraph.add_run(caption.note_word).italic = True
        paragraph.add_run(f" {caption.note}")


def _table(grid: Grid) -> BaseOxmlElement:
    """APA style: a rule above, one under the headings and one below. As XML, because cell by cell is slow."""

    def rule(side: str, eighths: int) -> str:
        return f'<w:{side} w:val="single" w:sz="{eighths}" w:space="0" w:color="{INK[1:]}"/>'

    style = "TableText" if grid.points == _STYLES["Table Text"][0] else "SmallTableText"
    widths = [Cm(width).twips for width in grid.widths]
    rows = []
    for place, line in enumerate(grid.lines):
        heading = "" if place else f'<w:tcBorders>{rule("bottom", 4)}</w:tcBorders><w:vAlign w:val="bottom"/>'
        cells = "".join(
            f'<w:tc><w:tcPr><w:tcW w:w="{width}" w:type="dxa"/>{heading}</w:tcPr><w:p><w:pPr>'
            f'<w:pStyle w:val="{style}"/><w:keepNext/><w:jc w:val="{"right" if numeric else "left"}"/></w:pPr>'
            f'<w:r><w:t xml:space="preserve">{escape(text)}</w:t></w:r></w:p></w:tc>'
            for text, width, numeric in zip(line, widths, grid.numeric, strict=True)
        )
        rows.append(f"<w:tr><w:trPr><w:cantSplit/>{'' if place else '<w:tblHeader/>'}</w:trPr>{cells}</w:tr>")
    margins = "".join(f'<w:{side} w:w="{Cm(PADDING).twips}" w:type="dxa"/>' for side in ("left", "right"))
    columns = "".join(f'<w:gridCol w:w="{width}"/>' for width in widths)
    return parse_xml(
        f'<w:tbl {nsdecls("w")}><w:tblPr><w:tblW w:w="{sum(widths)}" w:type="dxa"/>'
        f'<w:tblBorders>{rule("top", 8)}{rule("bottom", 8)}</w:tblBorders><w:tblLayout w:type="fixed"/>'
        f"<w:tblCellMar>{margins}</w:tblCellMar></w:tblPr><w:tblGrid>{columns}</w:tblGrid>{''.join(rows)}</w:tbl>"
    )
