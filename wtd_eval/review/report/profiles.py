"""Each player's skills, and the one in which it falls shortest of the standard."""

from collections.abc import Mapping

from wtd_eval.core.panels import Profile
from wtd_eval.core.skill_profile import RunTallies, skill_rate, weakness
from wtd_eval.review.players import Player
from wtd_eval.review.report.findings import Standing
from wtd_eval.review.report.groups import GroupRuns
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


def _tallies(run: Run) -> RunTallies:
    tallies = run.result.tallies.items()
    return RunTallies(
        run.seed, run.repeat, {k: {"count": n, "chances": of} for k, (n, of) in tallies}
    )
