// One clock for a run, or for two side by side, and the bars that show it.
"use strict";

/** Some actions take no time, so a turn may hold several decisions: `nth` counts them from 1. */
function numbered(moments) {
  let nth = 0;
  return moments.map((moment, index) => {
    nth = moment.turn === moments[index - 1]?.turn ? nth + 1 : 1;
    return { ...moment, nth };
  });
}

function byTime(a, b) {
  return a.turn - b.turn || a.nth - b.nth;
}

/** Every time at which any side decides, then the end. `at` is the moment that each side shows. */
function ticksOf(sides) {
  const times = sides
    .flatMap((side) => side.moments)
    .sort(byTime)
    .filter((time, index, all) => index === 0 || byTime(time, all[index - 1]));
  const shown = ({ moments }, time) =>
    !moments.length || byTime(time, moments.at(-1)) > 0
      ? moments.length
      : moments.findLastIndex((moment) => byTime(moment, time) <= 0);
  return [
    ...times.map(({ turn, nth }) => ({ turn, nth, at: sides.map((side) => shown(side, { turn, nth })) })),
    { turn: Infinity, nth: 1, at: sides.map((side) => side.moments.length) },
  ];
}

/** The first choice that differs. A run that was stopped has not thereby chosen otherwise. */
function partingOf([first, second], ticks) {
  const [ours, theirs] = [first, second].map(({ moments }) =>
    moments.flatMap((moment) => moment.choices.map((choice) => ({ ...moment, choice }))),
  );
  const index = ours.findIndex(({ choice }, at) => theirs[at] && theirs[at].choice !== choice);
  if (index < 0) return null;
  const tick = ticks.findIndex((time) => !byTime(time, ours[index]));
  return { tick, choices: [ours[index].choice, theirs[index].choice] };
}

/** A side's bars, one column a tick. A column is blank where only the other side decides. */
function barsView(side, which, ticks, parting) {
  const end = side.moments.length;
  const bars = ticks.map(({ at }, tick) => {
    const index = at[which];
    if (index === ticks[tick - 1]?.at[which]) return el("span.gap");
    const moment = side.moments[index];
    const tone = index === end ? `end.${side.verdict.outcome}` : moment.tone;
    const marks = (moment?.marks ?? []).filter(Boolean).map((mark) => el(`i.mark.${mark}`));
    const bar = el(`button.bar.${tone}`, el("span.marks", marks), el("span.level"));
    bar.classList.toggle("parting", tick === parting?.tick);
    bar.style.setProperty("--height", moment?.height ?? 1);
    bar.title = bar.ariaLabel = moment ? `Turn ${moment.turn}: ${moment.summary}` : side.verdict.text;
    Object.assign(bar.dataset, { tick, index });
    return bar;
  });
  return el(`div.bars.${ticks.length > 70 ? "dense" : ""}`, bars);
}

function lightBars(row, index) {
  for (const bar of row.querySelectorAll(".bar")) {
    const isCurrent = +bar.dataset.index === index;
    bar.classList.toggle("ahead", +bar.dataset.index > index);
    bar.ariaCurrent = isCurrent ? "step" : null;
    bar.tabIndex = isCurrent ? 0 : -1;
  }
}
