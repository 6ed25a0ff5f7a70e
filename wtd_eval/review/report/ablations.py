"""Each changed game against its base game: the same player, on the same seeds."""

from collections.abc import Iterator, Mapping

from wtd_eval.review.report.comparisons import Tested, judge, test
from wtd_eval.review.report.contents import Ablation
from wtd_eval.review.report.groups import GroupRuns
from wtd_eval.review.report.standings import Row

Rows = Mapping[GroupRuns, list[Row]]


def ablations(rows: Rows) -> dict[GroupRuns, list[Ablation]]:
    """By the base game's group. Each changed game's group gets a note of where its effect is."""
    found: dict[GroupRuns, list[Ablation]] = {group: [] for group in rows}
    families: dict[GroupRuns, list[Tested]] = {group: [] for group in rows}
    for group in rows:
        if not (variation := group.setup.variation):
            continue
        base = _base_of(group, rows)
        tested = list(_effects(group, base, rows)) if base else []
        if base and tested:
            comparisons = [each.comparison for each in tested]
            ablation = Ablation(variation=variation, title=group.title, comparisons=comparisons)
            found[base].append(ablation)
            families[base] += tested
        if base and any(not each.a.player.reference for each in tested):
            group.notes.append(f"The effect of this change is under “{base.title}”.")
        else:
            group.notes.append(
                "To see the effect of this change, add a log of the base game with the same "
                "model, settings and seeds."
            )
    for base, family in families.items():
        judge(base, family)
    return found


def _base_of(group: GroupRuns, rows: Rows) -> GroupRuns | None:
    """Of the unchanged games in which a seed is the same game, the one that is most like this."""
    bases = [
        each
        for each in rows
        if each.game is group.game
        and each.identity["task_version"] == group.identity["task_version"]
        and each.setup.same_game == group.setup.same_game
        and not each.setup.variation
    ]
    return max(
        bases, key=lambda it: len(it.identity.items() & group.identity.items()), default=None
    )


def _effects(group: GroupRuns, base: GroupRuns, rows: Rows) -> Iterator[Tested]:
    changed = {row.player: row for row in rows[group]}
    for row in rows[base]:
        if row.player in changed and (tested := test(base, "ablation", changed[row.player], row)):
            name, change = row.standing.short_name, group.setup.variation
            subjects = f"With the change ({change}), {name}", f"In the base game, {name}"
            yield tested._replace(subjects=subjects)
