"""Each changed game against its base game: the same player, on the same seeds."""

from collections.abc import Mapping

from wtd_eval.review.players import Player
from wtd_eval.review.report.comparisons import Side, Tested, judge, test
from wtd_eval.review.report.findings import Ablation, Standing
from wtd_eval.review.report.groups import GroupRuns

Rows = Mapping[GroupRuns, Mapping[Player, Standing]]


def ablations(rows: Rows) -> dict[GroupRuns, list[Ablation]]:
    """By the base game's group. Each changed game's group gets a note of where its effect is."""
    found: dict[GroupRuns, list[Ablation]] = {group: [] for group in rows}
    families: dict[GroupRuns, list[Tested]] = {group: [] for group in rows}
    for group in rows:
        if not (variation := group.setup.variation):
            continue
        base = _base_of(group, rows)
        tested = _effects(group, base, rows) if base else []
        if base and tested:
            comparisons = [each.comparison for each in tested]
            ablation = Ablation(variation=variation, title=group.title, comparisons=comparisons)
            found[base].append(ablation)
            families[base] += tested
        if base and any(not each.a.row.reference for each in tested):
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


def _effects(group: GroupRuns, base: GroupRuns, rows: Rows) -> list[Tested]:
    def side(of: GroupRuns, player: Player, where: str) -> Side:
        return Side(rows[of][player], of.runs[player], f"{where}, {rows[base][player].short_name}")

    changed = f"With the change ({group.setup.variation})"
    made = (
        test(base, "ablation", side(group, player, changed), side(base, player, "In the base game"))
        for player in rows[base]
        if player in group.runs
    )
    return [each for each in made if each]
