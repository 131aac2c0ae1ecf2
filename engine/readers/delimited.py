"""Delimited text as a grid: its encoding, its separator, and the cutting of lines into cells."""

import codecs
import csv
import io
import math
import re
from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice
from typing import BinaryIO

import numpy as np

from ..arrays import Ints
from ..problems import UserError
from ..text import Text
from .cells import parse_either
from .grid import PADDING, Block, Grid, Piece, Row
from .numerals import MARGIN, Bytes
from .request import ReadOptions, encoding_problem

# Small enough for a block's arrays to stay in the processor's cache.
CHUNK_BYTES = 1 << 20
_LONGEST_QUOTE = 1 << 23
_LONGEST_LINE = 1 << 26
# In order of trust: a tab is hardly ever part of a cell, a space often.
_SEPARATORS = "\t;|, "
_ENCODINGS = ["utf_8", "utf_16", "cp1252"]
_DECLARED_SEPARATOR = re.compile(r'"?sep=(.)"?[;,\t]*\r?\n', re.IGNORECASE)
_WRAPPED_LINE = re.compile(rb'^"((?:[^"\n]|"")*+)"[;,]*\r?$', re.MULTILINE)
_UNSPLIT_NUMBERS = re.compile(r"[-+\d.,eE]*\d[;|,\s]+[-+\d.,eE;|\s]*")
_CONTROL = re.compile(rb"[\0-\x08\x0e-\x19]")


class TextGrid(Grid):
    separator: str

    def __init__(self, opener: Callable[[], BinaryIO], size: int, options: ReadOptions) -> None:
        csv.field_size_limit(max(csv.field_size_limit(), _LONGEST_LINE))
        self._open, self._size = opener, size
        # Stays None for as long as the file is ASCII, which every candidate reads alike.
        self.encoding = options.encoding
        self.wrapped = False
        self.separator = options.separator or ","
        sample, share = next(self._chunks(), (b"", 1.0))
        self.small = share == 1
        if len(_CONTROL.findall(sample[:4096])) > len(sample[:4096]) / 100:
            raise _not_text()
        if share < 1 and sample.count(b"\n") < 4:
            sample, share = b"".join(chunk for chunk, _ in islice(self._chunks(), 4)), share * 4
        self.wrapped = _is_wrapped(sample)
        text = (_unwrapped(sample) if self.wrapped else sample).decode()
        declared = _DECLARED_SEPARATOR.match(text)
        self.separator = options.separator or (declared[1] if declared else _likeliest_separator(text))
        super().__init__(self._rows, round(sample.count(b"\n") / min(share, 1)))

    def _decoded(self) -> Iterator[tuple[bytes, float]]:
        """The file in UTF-8, in parts, with the share read so far."""
        decoder = None
        with self._open() as file:
            while file.tell() < self._size:
                if not (part := file.read(min(CHUNK_BYTES, self._size - file.tell()))):
                    raise UserError(Text("The file changed while it was being read. Open it again."))
                if decoder is None and (self.encoding not in (None, "utf-8") or not part.isascii() or b"\0" in part):
                    # The detector must not see half a character.
                    while part[-1] > 127 and len(part) < 2 * CHUNK_BYTES and (more := file.read(2)):
                        part += more
                    self.encoding = self.encoding or _encoding_of(part)
                    decoder = codecs.getincrementaldecoder(self.encoding)()
                if decoder:
                    try:
                        part = decoder.decode(part, file.tell() >= self._size).replace("\ufeff", "").encode()
                    except UnicodeError:
                        raise encoding_problem(
                            Text("The file is not valid {encoding} text throughout.", encoding=self.encoding)
                        ) from None
                yield part, min(file.tell() / self._size, 1)

    def _chunks(self) -> Iterator[tuple[bytes, float]]:
        """Whole rows, about CHUNK_BYTES at a time, each chunk ending with a line feed."""
        rest = b""
        for part, share in self._decoded():
            if b"\0" in part:
                raise _not_text()
            if b"\n" not in part and b"\r" in part[:-1]:
                part = part.replace(b"\r", b"\n")
            if share == 1:
                part = (rest + part).rstrip(b"\x1a")
                self.ends_abruptly = not part.endswith((b"\n", b"\r"))
                chunk, rest = part if part.endswith(b"\n") else part + b"\n", b""
            elif cut := part.rfind(b"\n") + 1:
                chunk, rest = b"".join([rest, memoryview(part)[:cut]]), part[cut:]
                if self._ends_inside_quotes(chunk):
                    chunk, rest = b"", chunk + rest
                    if len(rest) > _LONGEST_QUOTE:
                        raise _unclosed_quote(rest.rpartition(b'"')[2].decode(errors="ignore"))
            else:
                chunk, rest = b"", rest + part
                if len(rest) > _LONGEST_LINE:
                    raise _not_text()
            if chunk:
                yield _unwrapped(chunk) if self.wrapped else chunk, share

    def _ends_inside_quotes(self, chunk: bytes) -> bool:
        if b'"' not in chunk or np.count_nonzero(np.frombuffer(chunk, np.uint8) == ord('"')) % 2 == 0:
            return False
        # A quote in the middle of a cell, as in 5" disk, opens nothing.
        quoted = rb'(?<![^%s\n])"(?:[^"]++|"")*+("?)' % re.escape(self.separator.encode())
        return b"" in re.findall(quoted, chunk)

    def _rows(self) -> Iterator[Row]:
        for chunk, _ in self._chunks():
            yield from _split(chunk.decode(), self.separator)

    def pieces(self, rows: slice, columns: slice, width: int) -> Iterator[Piece]:
        if rows.stop or columns.start or columns.stop:
            yield from super().pieces(rows, columns, width)
            return
        above = rows.start
        for chunk, share in self._chunks():
            if above:
                lines = io.StringIO(chunk.decode(), newline="")
                above -= sum(1 for _ in islice(_reader(lines, self.separator), above))
                chunk = lines.read().encode()
            if chunk:
                yield partial(_block, chunk, self.separator, width), share


def _not_text() -> UserError:
    return encoding_problem(
        Text("This is a binary or damaged file, not a table. Save the data as CSV, Excel, ODS, SPSS, Stata or SAS.")
    )


def _unclosed_quote(text: str) -> UserError:
    return UserError(Text("A quotation mark is never closed, before “{text}”.", text=text.partition("\n")[0][:40]))


def _encoding_of(sample: bytes) -> str:
    import charset_normalizer

    # Tables look like noise to a detector made for prose (°C, µg, €), so no reading is dropped for being messy, and
    # the strictest encoding that fits is taken.
    matches = charset_normalizer.from_bytes(sample, cp_isolation=_ENCODINGS, threshold=math.inf)
    fitting = [name for match in matches for name in match.could_be_from_charset]
    if not fitting:
        if _CONTROL.search(sample):
            raise _not_text()
        raise encoding_problem(Text("The text is not in UTF-8, UTF-16 or Windows-1252."))
    return codecs.lookup(min(fitting, key=_ENCODINGS.index)).name


def _is_wrapped(sample: bytes) -> bool:
    """Excel quotes whole lines when it saves a CSV file that it had opened as one column."""
    lines = [line for line in sample.split(b"\n", 20)[:20] if line.strip()]
    wrapped = [match[1] for line in lines if (match := _WRAPPED_LINE.match(line))]
    return sum(parse_either(line.decode()) is None for line in wrapped) > 0.8 * len(lines)


def _unwrapped(chunk: bytes) -> bytes:
    return _WRAPPED_LINE.sub(lambda match: match[1].replace(b'""', b'"'), chunk)


def _reader(lines: Iterator[str], separator: str, strict: bool = False) -> Iterator[Row]:
    if separator == " ":
        lines = (line.replace("\t", " ").strip() + "\n" for line in lines)
    return csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict)


def _split(text: str, separator: str) -> Iterator[Row]:
    done = 0
    try:
        for row in _reader(io.StringIO(text, newline=""), separator, strict=True):
            done += 1
            yield row
    except csv.Error:
        # Text after a closing quote is harmless, unless the quote has swallowed the lines in between.
        for row in islice(_reader(io.StringIO(text, newline=""), separator), done, None):
            if swallowed := next((cell for cell in row if "\n" in cell), None):
                raise _unclosed_quote(swallowed) from None
            yield row


def _likeliest_separator(text: str) -> str:
    """The most trusted separator that leaves numbers in most lines and hardly any of them stuck together."""
    lines = [line for line in text.splitlines()[:400] if line.strip()]
    # The later lines, since a long preamble has its own punctuation; and their ends, where the numbers are.
    lines = [line if len(line) < 2000 else line[-2000:].replace('"', "") for line in lines[len(lines) // 4 :][-60:]]
    scores, widths = {}, {}
    for separator in _SEPARATORS:
        if not any(separator in line or (separator == " " and "\t" in line) for line in lines):
            continue
        rows = [row for line in lines for row in _reader(iter([line]), separator) if len(row) > 1]
        cells = [[cell for cell in row[-12:] + row[:-12][:12] if cell] for row in rows]
        numbers = [sum(parse_either(cell) is not None for cell in row) for row in cells]
        stuck = sum(
            parse_either(cell) is None and bool(_UNSPLIT_NUMBERS.fullmatch(cell[:60])) for row in cells for cell in row
        )
        clean = sum(map(bool, numbers)) >= len(lines) / 2 and stuck <= sum(numbers) / 5
        scores[separator] = (clean, 0 if clean else sum(numbers) - stuck, 0 if clean or separator == " " else len(rows))
        widths[separator] = Counter(map(len, rows))
    best = max(scores, key=scores.__getitem__, default=",")
    lined_up = best == "\t" and len(widths["\t"]) > 1 and len(widths[" "]) == 1 and any("\t\t" in x for x in lines)
    return " " if lined_up and max(widths[" "]) <= min(widths["\t"]) else best


def _block(chunk: bytes, separator: str, width: int) -> Block:
    regular = _cut_regular(chunk, separator, width) if separator.isascii() else None
    return regular or Block.of(list(_split(chunk.decode(), separator)), width)


def _cut_regular(chunk: bytes, separator: str, width: int) -> Block | None:
    """The cells, found with numpy; None unless every line has `width` of them and quotes only wrap whole cells."""
    data = np.frombuffer(PADDING + chunk, np.uint8)
    line_ends = data == ord("\n")
    breaks = (data <= ord(" ")) if separator == " " else (data == ord(separator)) | line_ends
    if b"\r" in chunk and ((data[:-1] == ord("\r")) > line_ends[1:]).any():
        return None
    quotes = np.flatnonzero(data == ord('"')) if b'"' in chunk else np.empty(0, np.intp)
    if len(quotes):
        outside = np.repeat(np.arange(len(quotes) + 1) % 2 == 0, np.diff(quotes, prepend=0, append=len(data)))
        breaks &= outside
        line_ends &= outside
    height = int(np.count_nonzero(line_ends))
    if separator == " ":
        edges = np.flatnonzero(breaks[1:] != breaks[:-1]) + 1
        starts, ends = edges[::2].copy(), edges[1::2].copy()
        if not np.array_equal(starts.searchsorted(np.flatnonzero(line_ends)), np.arange(1, height + 1) * width):
            return None
    else:
        ends = np.flatnonzero(breaks)
        starts = np.empty_like(ends)
        starts[:1] = MARGIN
        np.add(ends[:-1], 1, out=starts[1:])
        if not line_ends[ends[width - 1 :: width]].all():
            return None
        ends[width - 1 :: width] -= data[ends[width - 1 :: width] - 1] == ord("\r")
    if not height or len(ends) != height * width or len(starts) != len(ends):
        return None
    if len(quotes):
        quoted = (data.take(starts) == ord('"')) & (data.take(ends - 1) == ord('"')) & (ends - starts > 1)
        if 2 * np.count_nonzero(quoted) != len(quotes):
            return None
        starts += quoted
        ends -= quoted
    if b" " in chunk or (separator != "\t" and b"\t" in chunk):
        _trim(data, starts, ends)
    return Block(data, starts.reshape(height, width), ends.reshape(height, width), np.full(height, width))


def _trim(data: Bytes, starts: Ints, ends: Ints) -> None:
    for edges, inward, offset in ((starts, 1, 0), (ends, -1, -1)):
        cells = np.flatnonzero(data.take(edges + offset) <= ord(" "))
        while len(cells := cells[(starts[cells] < ends[cells]) & (data[edges[cells] + offset] <= ord(" "))]):
            edges[cells] += inward
