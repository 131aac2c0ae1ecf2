"""Redraws the Windows and macOS icons, and the installer's picture, from resources/icons/eigenscope.svg."""

import struct
from pathlib import Path

from PySide6.QtCore import QBuffer, QSize
from PySide6.QtGui import QGuiApplication, QImage, QImageReader, QPainter

SVG = Path(__file__).resolve().parent.parent / "icons/eigenscope.svg"
ICO_SIZES = (16, 24, 32, 48, 64, 256)
ICNS_SIZES = {b"ic11": 32, b"ic12": 64, b"ic07": 128, b"ic08": 256, b"ic09": 512}


def png(size: int) -> bytes:
    reader, buffer = QImageReader(str(SVG)), QBuffer()
    reader.setScaledSize(QSize(size, size))
    reader.read().save(buffer, "PNG")
    return bytes(buffer.data().data())


def ico() -> bytes:
    head, body = struct.pack("<3H", 0, 1, len(ICO_SIZES)), b""
    for size in ICO_SIZES:
        image, offset = png(size), 6 + 16 * len(ICO_SIZES) + len(body)
        head += struct.pack("<4B2H2I", size % 256, size % 256, 0, 0, 1, 32, len(image), offset)
        body += image
    return head + body


def icns() -> bytes:
    def block(kind: bytes, content: bytes) -> bytes:
        return kind + struct.pack(">I", 8 + len(content)) + content

    return block(b"icns", b"".join(block(kind, png(size)) for kind, size in ICNS_SIZES.items()))


def banner() -> QImage:
    image = QImage(164, 314, QImage.Format.Format_RGB32)
    image.fill("#e7f0fa")
    with QPainter(image) as painter:
        painter.drawImage(26, 40, QImage.fromData(png(112)))
    return image.convertToFormat(QImage.Format.Format_Indexed8)


if __name__ == "__main__":
    application = QGuiApplication(["icons", "-platform", "offscreen"])
    SVG.with_suffix(".ico").write_bytes(ico())
    SVG.with_suffix(".icns").write_bytes(icns())
    banner().save(str(Path(__file__).with_name("installer.bmp")))
