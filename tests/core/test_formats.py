import json

import pytest
from pydantic import BaseModel

from wtd_eval.core.formats import Damaged, Format
from wtd_eval.core.inputs import BadInput


class Lamp(BaseModel):
    format: int = 3
    tenths: int


LAMPS = Format(
    Lamp,
    migrations={
        1: lambda fields: {"oil": fields["fuel"]},
        2: lambda fields: {"tenths": fields["oil"] * 10},
    },
)


@pytest.mark.parametrize(
    "stored",
    [{"fuel": 4}, {"format": 1, "fuel": 4}, {"format": 2, "oil": 4}, {"format": 3, "tenths": 40}],
)
def test_each_earlier_format_is_brought_up_to_todays(stored):
    assert LAMPS.read(stored, "It") == LAMPS.read(json.dumps(stored), "It") == Lamp(tenths=40)


def test_a_later_format_asks_for_an_upgrade_and_is_not_called_damaged():
    with pytest.raises(BadInput, match="The lamp is in format 4, from a later release") as caught:
        LAMPS.read({"format": 4}, "The lamp")
    assert not isinstance(caught.value, Damaged)


def test_a_wrong_field_is_named():
    with pytest.raises(Damaged, match=r"^The lamp is damaged at 'tenths'\. Refill it\.$"):
        LAMPS.read({"format": 3, "tenths": "much"}, "The lamp", "Refill it.")


@pytest.mark.parametrize(
    "stored",
    ["", "{", "[1]", "null", "[" * 100_000, '{"format": 0}', '{"format": 2}'],
    ids=lambda stored: stored[:20],
)
def test_anything_else_is_damaged(stored):
    with pytest.raises(Damaged, match=r"^The lamp is damaged\.$"):
        LAMPS.read(stored, "The lamp")


def test_a_format_in_quotes_is_named():
    with pytest.raises(Damaged, match="The lamp needs a whole number for its format"):
        LAMPS.read({"format": "3"}, "The lamp")
