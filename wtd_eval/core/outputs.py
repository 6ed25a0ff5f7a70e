"""Files that we write for users."""

import os
from pathlib import Path

from wtd_eval.core.inputs import BadInput


def write_whole(path: Path, data: bytes, what: str, make_folder: bool = False) -> None:
    """Put all the data on the disk, or leave the path as it was. `what` names it in errors."""
    draft = path.with_name(f".wtd.{os.getpid()}")
    try:
        if make_folder:
            path.parent.mkdir(parents=True, exist_ok=True)
        try:
            with draft.open("wb") as file:
                file.write(data)
                file.flush()
                os.fsync(file.fileno())
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise BadInput(f"Cannot write the {what} {path}: {error.strerror}.") from None
