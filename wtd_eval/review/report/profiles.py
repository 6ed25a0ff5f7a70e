"""Each player's skills, and where it falls short of the standard."""

from collections.abc import Iterator, Mapping

from wtd_eval.core.intervals import LEVEL
from wtd_eval.core.panels import Profile
from wtd_eval.core.skill_profile import RunTallies, skill_rate, weakness
from wtd_eval.review.players import Player
from wtd_eval.review.report.comparisons import Side, gaps
from wtd_eval.review.report.findings import Standing
from wtd_eval.review.report.groups import GroupRuns
from wtd_eval.review.report.statistics import Paired, holm
from wtd_eval.review.report.words import counted
from wtd_eval.review.runs import Run, finished


def add_profiles(group: GroupRuns, rows: Mapping[Player, Standing]) -> None:
    """Move the skills' tallies out of each row's blunders, and into its profile."""
    if not (panel := next((it for it in group.spec.panels if isinstance(it, Profile)), None)):
        return
    tallies = {player: list(map(_tallies, finished(runs))) for player, runs in group.runs.items()}
    reference = Player(f"wtd/{panel.standard}", reference=True)
    standard = next(
        (it for it in (reference, *group.logged_as(panel.standard)) if it in rows), None
    )
    keys = {skill.key for skill in panel.skills}
    lacking = []
    for player, row in rows.items():
        for skill in panel.skills:
            row.blunders.pop(skill.key, None)
            if found := skill_rate(skill, tallies[player]):
                row.skills[skill.key] = found
        if row.runs and not any(keys & run.metadata.keys() for run in tallies[player]):
            lacking.append(row.short_name)
        elif standard and row.skills and not player.reference and player != standard:
            _diagnose(row, panel, tallies[player], tallies[standard])
        if standard and group.summed and not player.reference and player != standard:
            pairs = Side(row, group.runs[player]).paired_with(Side(row, group.runs[standard]))
            group.notes += _first_shortfall(group, row, pairs, f"the {panel.standard}")
    if lacking:
        group.notes.append(
            f"There is no skill profile of {', '.join(lacking)}, whose logs were scored without "
            "one. The command “inspect score LOG” adds it."
        )


def _diagnose(
    row: Standing, panel: Profile, runs: list[RunTallies], standard: list[RunTallies]
) -> None:
    name = f"the {panel.standard}"
    if found := weakness(panel.skills, runs, standard):
        row.weakness, row.skills_sentence = found.skill.key, found.sentence(row.short_name, name)
    else:
        shared = len({run[:2] for run in runs} & {run[:2] for run in standard})
        row.skills_sentence = (
            f"On the {counted(shared, 'game')} that both played, {row.short_name} is not shown "
            f"to fall short of {name} in any skill."
        )


def _first_shortfall(
    group: GroupRuns, row: Standing, pairs: list[tuple[Run, Run]], standard: str
) -> Iterator[str]:
    """Each part of a summed score has a paired test, adjusted for their number."""
    for key, tag in group.summed.items():
        parts = zip(group.parts, group.by_part(key, gaps(pairs, key)), strict=True)
        tests = {part: Paired(seen) for part, seen in parts if seen}
        adjusted = holm([test.p_value() for test in tests.values()])
        short = (
            it for it, p in zip(tests, adjusted, strict=True) if p <= LEVEL and tests[it].mean < 0
        )
        if part := next(short, None):
            row.falls_short_on = part
            yield (
                f"{row.short_name} is first shown to fall short of {standard} on {tag} {part}, "
                f"by {-tests[part].mean * 100:.0f} points."
            )
        elif tests:
            seeds = counted(len({run.seed for run, _ in pairs}), "seed")
            could = any(test.least_p * len(tests) <= LEVEL for test in tests.values())
            yield (
                f"On {seeds}, {row.short_name} is not shown to fall short of {standard} "
                f"on any {tag}{'' if could else ', and so few could not show it'}."
            )


def _tallies(run: Run) -> RunTallies:
    tallies = run.result.tallies.items()
    return RunTallies(
        run.seed, run.game, {k: {"count": n, "chances": of} for k, (n, of) in tallies}
    )
