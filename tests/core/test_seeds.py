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
        ("001,002", [1, 2]),
        ("5,100,200", [5, 100, 200]),
    ],
)
def test_seed_lists(given, seeds):
    assert parse_seeds(given) == seeds


@pytest.mark.parametrize(
    ("given", "complaint"),
    [
        *((it, "not a seed or a range") for it in ("", "x", -1, 1.5, True, None, "1,,2", "1-2-3")),
        *((it, "thousands separator") for it in ("1,000", "1-10,000", "1-1,500", "500-1,200")),
        # As Inspect passes on `-T seeds=1-1,000` and `-T seeds=[1-1,000]`.
        (["1-1", "000"], "thousands separator"),
        (["1-1", 0], "thousands separator"),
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


@pytest.mark.parametrize(("given", "warns"), [("1-2,500", True), ("1-2, 500", False)])
def test_a_list_that_might_be_thousands_says_how_it_was_read(given, warns, monkeypatch):
    said = []
    monkeypatch.setattr("wtd_eval.core.seeds.logger.warning", said.append)
    assert parse_seeds(given) == [1, 2, 500]
    assert any("as 1-2 and 500" in warning for warning in said) == warns
