"""What is too large to read. It is refused before the memory is spent."""

from ..problems import UserError
from ..text import Text

# Eight bytes for the number, and room for the working copy that an analysis may need.
BYTES_PER_CELL = 16
# On top of that, for each distinct text.
BYTES_PER_TEXT = 120
LARGEST_UNPACKED_WORKBOOK = 4 * 10**9
# Less than this is not worth asking the system about.
_SMALL = 50 * 10**6


def free_memory() -> int:
    import psutil

    return int(psutil.virtual_memory().available)


def require_cells(cells: int, bytes_per_cell: int = BYTES_PER_CELL) -> None:
    needed = cells * bytes_per_cell
    if needed > _SMALL and needed > (free := free_memory()):
        raise UserError(
            Text(
                "The table has about {cells} cells, which need {needed:.1f} GB of memory, and {free:.1f} GB are free.",
                cells=cells,
                needed=needed / 1e9,
                free=free / 1e9,
            )
        )


def require_unpacked(size: int) -> None:
    if size > _SMALL and size > (limit := min(LARGEST_UNPACKED_WORKBOOK, free_memory() // 2)):
        raise UserError(
            Text(
                "The workbook unpacks to {size:.1f} GB, and the limit is {limit:.1f} GB. Save the sheet as CSV.",
                size=size / 1e9,
                limit=limit / 1e9,
            )
        )
