"""Reading what users store: records in logs, saved games and wording files.

Each holds a `format` number. One from an earlier release is migrated a step at a time, and one
from a later release is refused.
"""

import json
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, Generic, TypeVar

from pydantic import BaseModel, ValidationError

from wtd_eval.core.inputs import BadInput

Model = TypeVar("Model", bound=BaseModel)
Fields = dict[str, Any]


class Damaged(BadInput):
    """What is stored does not fit its format. `cause` has the details, if pydantic found it."""

    def __init__(self, message: str, cause: ValidationError | None = None) -> None:
        super().__init__(message)
        self.cause = cause


@dataclass(frozen=True)
class Format(Generic[Model]):
    model: type[Model]
    """The default of its `format` field is the number that this release writes."""
    migrations: Mapping[int, Callable[[Fields], Fields]] = field(default_factory=dict)
    """For each earlier number, the function that turns its fields into the next number's."""

    def read(self, stored: str | Mapping[str, Any], what: str, advice: str = "") -> Model:
        """Read a JSON text or its fields. An error begins with `what` and ends with `advice`."""
        current = self.model.model_fields["format"].default
        try:
            fields = {**(json.loads(stored) if isinstance(stored, str) else stored)}
            number = fields.get("format", 1)
            if type(number) is not int:
                raise Damaged(f"{what} needs a whole number for its format. {advice}".strip())
            if number > current:
                raise BadInput(
                    f"{what} is in format {number}, from a later release. Upgrade wtd_eval."
                )
            for earlier in range(number, current):
                fields = self.migrations[earlier](fields) | {"format": earlier + 1}
            return self.model.model_validate(fields)
        except BadInput:
            raise
        except ValidationError as error:
            where = ".".join(map(str, error.errors()[0]["loc"]))[:80]
            raise Damaged(f"{what} is damaged at {where!r}. {advice}".strip(), error) from None
        except (ValueError, TypeError, LookupError, AttributeError, RecursionError):
            raise Damaged(f"{what} is damaged. {advice}".strip()) from None
