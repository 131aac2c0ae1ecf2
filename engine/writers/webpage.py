"""A Document as one HTML file, which runs nothing and fetches nothing."""

import base64
from html import escape

from .. import progress
from ..about import RESOURCES
from ..picture import PictureStyle
from .document import TEXT_WIDTH, Block, Caption, Document, Draw, Grid, Heading, Paragraph, Picture


def as_html(document: Document, draw: Draw, style: PictureStyle) -> str:
    def element(block: Block) -> str:
        match block:
            case Heading(text, level):
                return f"<h{level + 1}>{escape(text)}</h{level + 1}>"
            case Paragraph(text):
                return f"<p>{escape(text)}</p>"
            case Grid():
                return _captioned(block.caption, _table(block))
            case Picture():
                drawing = base64.b64encode(draw(block.figure, document.locale, "svg", block.styled(style))).decode()
                image = f'<img alt="{escape(block.caption.title)}" src="data:image/svg+xml;base64,{drawing}"'
                return _captioned(block.caption, f'{image} style="width:{block.width * 2.9:.1f}rem">')

    body = []
    for place, block in enumerate(document.blocks):
        progress.report(place / len(document.blocks))
        body.append(element(block))
    lines = [
        f'<!DOCTYPE html>\n<html lang="{document.locale.language}">\n<head>\n<meta charset="utf-8">',
        '<meta name="viewport" content="width=device-width, initial-scale=1">',
        """<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; """
        """style-src 'unsafe-inline'">""",
        f"<title>{escape(document.title)}</title>",
        f"<style>\n{(RESOURCES / 'templates' / 'report.css').read_text(encoding='utf-8')}</style>\n</head>\n<body>",
        f"<header><h1>{escape(document.title)}</h1><p>{escape(document.subtitle)}</p></header>",
        *body,
        "</body>\n</html>\n",
    ]
    return "\n".join(lines)


def _captioned(caption: Caption, content: str) -> str:
    above = f"<figcaption><b>{escape(caption.kind)} {caption.number}</b><i>{escape(caption.title)}</i></figcaption>"
    note = f'<p class="note"><i>{escape(caption.note_word)}</i> {escape(caption.note)}</p>' if caption.note else ""
    return f"<figure>{above}\n{content}\n{note}</figure>"


def _table(grid: Grid) -> str:
    aligned = [' class="n"' if numeric else "" for numeric in grid.numeric]
    head, *body = [list(zip(map(escape, line), aligned, strict=True)) for line in grid.lines]
    headings = "".join(f'<th scope="col"{align}>{text}</th>' for text, align in head)
    rows = "\n".join(
        f'<tr><th scope="row">{name}</th>{"".join(f"<td{align}>{text}</td>" for text, align in cells)}</tr>'
        for (name, _), *cells in body
    )
    size = f"width:{sum(grid.widths) / TEXT_WIDTH:.0%};font-size:{grid.points / 10}rem"
    return f'<div><table style="{size}"><thead><tr>{headings}</tr></thead>\n<tbody>{rows}</tbody></table></div>'
