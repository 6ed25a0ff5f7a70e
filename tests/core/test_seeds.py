import pytest

from wtd_eval.core.inputs import BadInput
from wtd_eval.core.seeds import parse_seeds


@pytest.mark.parametrize(
    ("given", "seeds"),
    [
        (7, [7]),
        ("0", [0]),
        ("1-3", [1, 2, 3]),
        ("8, 3 ,5 – 6", [8, 3, 5, 6]),
        (["3", "5", "8-9"], [3, 5, 8, 9]),
        (range(2, 4), [2, 3]),
    ],
)
def test_seed_lists(given, seeds):
    assert parse_seeds(given) == seeds


@pytest.mark.parametrize(
    ("given", "complaint"),
    [
        *((it, "not a seed or a range") for it in ("", "x", -1, 1.5, True, None, "1,,2", "1-2-3")),
        ([], "empty"),
        ("5-1", "backwards"),
        ("1-5,3", "3 is listed more than once"),
        ("1-99999999999", "limit is 1,000,000"),
        (2**53, "above the largest seed"),
    ],
)
def test_bad_seed_lists(given, complaint):
    with pytest.raises(BadInput, match=complaint):
        parse_seeds(given)
