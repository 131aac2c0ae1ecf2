"""Writing a file so that a crash or a full disk leaves the earlier one whole."""

import os
import secrets
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from ..problems import UserError
from ..text import Text


@contextmanager
def replacing(path: Path, sources: Iterable[Path | None] = ()) -> Iterator[Path]:
    """Gives a temporary path to write, which takes the place of `path` at the end. Never that of one of `sources`."""
    target = path.resolve()
    temporary = target.with_name(f".{target.stem[:40]}-{secrets.token_hex(4)}{target.suffix}")
    try:
        if target.exists() and any(source and source.exists() and target.samefile(source) for source in sources):
            raise UserError(
                Text(
                    "{name} is the file that the data came from, which is never overwritten. Choose another name.",
                    name=path.name,
                )
            )
        temporary.touch(exist_ok=False)
        if target.exists():
            shutil.copymode(target, temporary)
        yield temporary
        with temporary.open("r+b") as written:
            os.fsync(written.fileno())
        temporary.replace(target)
    except OSError as error:
        raise UserError(
            Text("{name} could not be written: {cause}.", name=str(path), cause=error.strerror or str(error))
        ) from None
    finally:
        with suppress(OSError):
            temporary.unlink()
