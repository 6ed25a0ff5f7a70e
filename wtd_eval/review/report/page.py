"""The report as one HTML page, with no script."""

from collections.abc import Iterator

from wtd_eval.review.page import assemble, source
from wtd_eval.review.report import plots, words
from wtd_eval.review.report.cards import adventure_cards, labyrinth_cards
from wtd_eval.review.report.comparisons import COMPARED, NOUNS
from wtd_eval.review.report.findings import Comparison, Group, Report, Standing
from wtd_eval.review.report.markup import Cast, card, notes, table, text

_CARDS = {"labyrinth": labyrinth_cards, "adventure": adventure_cards}
_MOST_OPEN = 10
"""A longer list of comparisons starts folded."""


def render(report: Report) -> str:
    rows = [row for group in report.groups for row in group.standings if not row.reference]
    links = (
        f'<a href="#group-{number}" title="{text(group.detail)}">{text(group.title)}</a>'
        for number, group in enumerate(report.groups, 1)
    )
    body = source("report.html").format(
        runs=words.counted(sum(row.runs for row in rows), "finished run"),
        unfinished=f"{sum(row.unfinished for row in rows):,}",
        log_count=words.counted(len(report.logs), "log"),
        links="".join(links) if len(report.groups) > 1 else "",
        notes=notes([*(f"Skipped: {why}" for why in report.skipped), *report.notes]),
        groups="".join(_group(number, group) for number, group in enumerate(report.groups, 1)),
        logs="".join(f"<li>{text(path)}</li>" for path in report.logs),
    )
    return assemble("Report · What the Dark Tells", body, ["report.css"])


def _group(number: int, group: Group) -> str:
    cast = Cast(group)
    played = any(not row.reference for row in cast.scored)
    return (
        f'<article id="group-{number}"><header><h2>{text(group.title)}</h2>'
        f'<p class="muted">{text(group.detail)}</p></header>'
        f"{_standings(group, cast)}{''.join(_comparisons(group, cast))}"
        f"{''.join(_CARDS[group.game](cast)) if played else ''}</article>"
    )


def _standings(group: Group, cast: Cast) -> str:
    def score(row: Standing, name: str) -> str:
        if not (found := row.scores.get(name)):
            return words.NOTHING
        figures = (
            f"<strong>{words.percent(found.value)}</strong> <small>{words.bounds(found)}</small>"
        )
        plot = plots.whisker(found, 0, 1, cast.marks[row.label].style)
        return f'<div class="score"><span>{figures}</span>{plot}</div>'

    def runs(row: Standing) -> str:
        seeds = f" <small>{words.counted(row.seeds, 'seed')}</small>"
        return f"{row.runs:,}{seeds if row.seeds < row.runs else ''}"

    def unfinished(row: Standing) -> str:
        missed = f" <small>+{row.not_reached:,} never reached</small>"
        return f"{row.unfinished:,}{missed if row.not_reached else ''}"

    names = COMPARED[group.game]
    rows = [
        (cast.who(row), [*(score(row, name) for name in names), runs(row), unfinished(row)])
        for row in group.standings
    ]
    html = table("player", [*(NOUNS[name] for name in names), "runs", "unfinished"], rows)
    caption = "Over finished runs, with 95% intervals."
    return card("Standings", caption, html + notes(group.notes), "standings")


def _comparisons(group: Group, cast: Cast) -> Iterator[str]:
    lists: list[str] = []
    for kind, heading in words.KINDS[group.game].items():
        if not (found := [each for each in group.comparisons if each.kind == kind]):
            continue
        tests = [test.difference for each in found for test in each.scores.values()]
        reach = max(max(-test.lower, test.upper) for test in tests)
        folded = len(found) > _MOST_OPEN or (kind == "reference" and bool(lists))
        lists.append(
            f'<details{"" if folded else " open"}><summary class="label">{heading} '
            f"({len(found):,})</summary>{''.join(_comparison(each, cast, reach) for each in found)}"
            "</details>"
        )
    if lists:
        caption = "On games that both finished: the first minus the second, in points."
        yield card("Paired comparisons", caption, "".join(lists))


def _comparison(comparison: Comparison, cast: Cast, reach: float) -> str:
    tests = "".join(
        f'<div class="test"><span><span class="label">{NOUNS[name]}</span> {words.gap(test)}</span>'
        f"{plots.whisker(test.difference, -reach, reach, 'shown' if test.shown else 'unshown')}"
        f"<small>{test.a:.1%} against {test.b:.1%} · {text(words.p_values(test))}</small></div>"
        for name, test in comparison.scores.items()
    )
    sides = "".join(cast.who(cast.rows[label]) for label in (comparison.a, comparison.b))
    return (
        f'<div class="comparison"><div class="sides">{sides}</div>{tests}'
        f"<p>{text(comparison.sentence)} <small>{words.pairs(comparison)}</small></p></div>"
    )
