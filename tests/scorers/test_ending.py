import pytest
from inspect_ai.model import ModelOutput
from inspect_ai.solver import generate
from replays import logged

OVERFLOW = ModelOutput.from_content("m", "Too long.", stop_reason="model_length")


@pytest.mark.parametrize(
    ("reply", "solver", "value", "metadata"),
    [
        ("Hm.", None, "bad reply", {"ending": "bad_reply", "unfinished": None}),
        (OVERFLOW, None, "context overflow", {"ending": None, "unfinished": "context overflow"}),
        ("Hm.", generate(), "not played", {"ending": None, "unfinished": "not played"}),
    ],
)
def test_every_score_has_a_dict_for_metadata(tmp_path, reply, solver, value, metadata):
    (sample,) = logged(tmp_path, "stirring", lambda _: reply, solver=solver, limit=1).samples
    assert all(isinstance(score.metadata, dict) for score in sample.scores.values())
    score = sample.scores["how_the_run_ended"]
    assert (score.value, score.metadata) == (value, metadata)
