"""The page's plots and tables of diagnosis."""

from collections.abc import Callable, Iterator

from wtd_eval.labyrinth.measures.blunders import BLUNDER_NAMES
from wtd_eval.review.report import plots, words
from wtd_eval.review.report.findings import Achievement, Standing, Tally
from wtd_eval.review.report.markup import Cast, card, swatches, table

_OUTCOMES = {"win": "win", "retreat": "retreat", "loss": "loss"}
_LOSSES = {
    "caught": "caught",
    "pit": "fell into a pit",
    "out_of_turns": "out of turns",
    "bad_reply": "bad reply",
}
_ADVENTURE_ENDINGS = {
    "victory": "victory",
    "all_achievements": "all achievements",
    "quit": "quit",
    "out_of_turns": "out of turns",
}
_HABITS = {
    "turns": "turns",
    "rooms_seen": "rooms seen",
    "focuses": "Focus",
    "tames": "tame",
    "fights": "fight",
    "sends": "Send",
    "fortune_spent": "Fortune spent",
}
_TOKENS = {
    "input_tokens": "input tokens",
    "output_tokens": "output tokens",
    "reasoning_tokens": "of them, hidden",
}
_PROTOCOL = {
    "requests": "requests",
    "corrections": "corrections",
    "unclear_coins": "unclear coins",
    "cut_off": "cut off",
    **_TOKENS,
}
_ADVENTURE_PROTOCOL = {
    "turns": "turns",
    "game_score": "game's score",
    "reminders": "reminders",
    "cut_replies": "cut off",
    **_TOKENS,
}


def labyrinth_cards(cast: Cast) -> Iterator[str]:
    outcomes = _bars(cast, _OUTCOMES, lambda row, name: row.scores[name].value)
    yield card("Outcomes", "Shares of the finished runs.", outcomes, "half")
    losses = _bars(cast, _LOSSES, _ending_share)
    yield card("Causes of loss", "Shares of the finished runs.", losses, "half")
    yield _by_turn(cast, "Survival by turn", "Runs not yet lost. Those who leave alive stay in.")
    yield _against_tokens(cast, "win", "Wins against tokens")
    yield _blunders(cast)
    yield _means(cast, "Habits", _HABITS)
    yield _means(cast, "Protocol and tokens", _PROTOCOL)


def adventure_cards(cast: Cast) -> Iterator[str]:
    by = "Achievements" if any(row.achievements for row in cast.scored) else "Score"
    yield _by_turn(cast, f"{by} by turn", "The mean share reached by each turn.")
    yield _against_tokens(cast, "progress", "Progress against tokens")
    yield _achievements(cast)
    endings = _bars(cast, _ADVENTURE_ENDINGS, _ending_share)
    yield card("Endings", "Shares of the finished runs.", endings)
    yield _means(cast, "Failures", words.FAILURES)
    yield _means(cast, "Protocol and tokens", _ADVENTURE_PROTOCOL)


def _ending_share(row: Standing, ending: str) -> float:
    return row.endings.get(ending, 0) / row.runs


def _bars(cast: Cast, names: dict[str, str], share: Callable[[Standing, str], float]) -> str:
    bars = (
        cast.who(row)
        + plots.stacked_bar([plots.Segment(key, share(row, key), names[key]) for key in names])
        for row in cast.scored
    )
    return f'<div class="bars">{"".join(bars)}</div>{swatches(names)}'


def _by_turn(cast: Cast, heading: str, caption: str) -> str:
    plot = plots.by_turn([(cast.marks[row.label], row.by_turn) for row in cast.scored], heading)
    return card(heading, caption, plot + cast.key(cast.scored), "half")


def _against_tokens(cast: Cast, score: str, heading: str) -> str:
    rows = [row for row in cast.scored if row.means.get("output_tokens")]
    if not rows:
        return card(heading, "No log here reports its tokens.", "", "half")
    dots = [(cast.marks[row.label], row.means["output_tokens"], row.scores[score]) for row in rows]
    plot = plots.scatter(dots, heading, "output tokens a run, hidden reasoning included")
    key = "".join(f"<li>{cast.who(row)}</li>" for row in rows)
    caption = "With 95% intervals. Players that report no tokens are left out."
    return card(heading, caption, f'{plot}<ul class="key">{key}</ul>', "half")


def _means(cast: Cast, heading: str, names: dict[str, str]) -> str:
    rows = [
        (cast.who(row), [words.mean(row, key) for key in names])
        for row in cast.scored
        if not row.reference
    ]
    return card(heading, "The mean of a finished run.", table("player", [*names.values()], rows))


def _blunders(cast: Cast) -> str:
    def cell(tally: Tally | None) -> str:
        if not tally or not tally.chances:
            return words.NOTHING
        return (
            f"{tally.count / tally.chances:.0%} <small>{tally.count:,} of {tally.chances:,}</small>"
        )

    rows = [
        (cast.who(row), [cell(row.blunders.get(blunder)) for blunder in BLUNDER_NAMES])
        for row in cast.scored
        if not row.reference
    ]
    caption = "Mistakes that the shown text proves, over the chances to make them."
    return card("Blunders", caption, table("player", [*BLUNDER_NAMES.values()], rows), "wordy")


def _achievements(cast: Cast) -> str:
    if not (names := [each.name for each in cast.scored[0].achievements]):
        return ""

    def cell(earned: Achievement) -> str:
        turn = "" if earned.median_turn is None else f" <small>turn {earned.median_turn:g}</small>"
        return f"{earned.share:.0%}{turn}"

    rows = [(cast.who(row), [*map(cell, row.achievements)]) for row in cast.scored]
    caption = "The share of runs that earned each, and the median turn on which they did."
    return card("Achievements", caption, table("player", names, rows), "wordy")
