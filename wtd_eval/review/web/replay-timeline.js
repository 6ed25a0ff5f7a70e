// One clock for a run, or for two side by side, and the bars that show it.
"use strict";

/** Some actions take no time, so a turn may hold several decisions: `nth` counts them from 1. */
function numbered(steps) {
  let nth = 0;
  return steps.map((step, index) => {
    nth = step.turn === steps[index - 1]?.turn ? nth + 1 : 1;
    return { ...step, nth };
  });
}

function byTime(a, b) {
  return a.turn - b.turn || a.nth - b.nth;
}

/** Every time at which any side decides, then the end. `at` is the step that each side shows. */
function ticksOf(sides) {
  const times = sides
    .flatMap((side) => side.steps)
    .sort(byTime)
    .filter((time, index, all) => index === 0 || byTime(time, all[index - 1]));
  const shown = ({ steps }, time) =>
    !steps.length || byTime(time, steps.at(-1)) > 0
      ? steps.length
      : steps.findLastIndex((step) => byTime(step, time) <= 0);
  return [
    ...times.map(({ turn, nth }) => ({ turn, nth, at: sides.map((side) => shown(side, { turn, nth })) })),
    { turn: Infinity, nth: 1, at: sides.map((side) => side.steps.length) },
  ];
}

/** The first choice that differs. A run that was stopped has not thereby chosen otherwise. */
function partingOf([first, second], ticks) {
  const [ours, theirs] = [first, second].map(({ steps }) =>
    steps.flatMap((step) => step.choices.map((choice) => ({ ...step, choice }))),
  );
  const index = ours.findIndex(({ choice }, at) => theirs[at] && theirs[at].choice !== choice);
  if (index < 0) return null;
  const tick = ticks.findIndex((time) => !byTime(time, ours[index]));
  return { tick, choices: [ours[index].choice, theirs[index].choice] };
}

/** A side's bars, one column a tick. A column is blank where only the other side decides. */
function barsView(side, which, ticks, parting) {
  const end = side.steps.length;
  const bars = ticks.map(({ at }, tick) => {
    const index = at[which];
    if (index === ticks[tick - 1]?.at[which]) return el("span.gap");
    const step = side.steps[index];
    const tone = index === end ? `end.${side.ending.outcome}` : step.tone;
    const marks = [...new Set(step?.marks.map(([kind]) => kind))].map((kind) => el(`i.mark.${kind}`));
    const bar = el(`button.bar.${tone}`, el("span.marks", marks), el("span.level"));
    bar.classList.toggle("parting", tick === parting?.tick);
    bar.style.setProperty("--height", step?.height ?? 1);
    bar.title = bar.ariaLabel = step ? titleOf(step) : side.ending.text;
    Object.assign(bar.dataset, { tick, index });
    return bar;
  });
  const row = el(`div.bars.${ticks.length > 70 ? "dense" : ""}`, bars);
  row.dataset.side = which;
  return row;
}

function titleOf({ turn, choices, marks }) {
  const texts = [choices[0] ?? "no action", ...marks.map(([, text, detail]) => (detail ? `${text}: ${detail}` : text))];
  return `Turn ${turn}: ${texts.filter(Boolean).join("; ")}`;
}

/** Light the current bar. If the focus is in this row, it moves to that bar. */
function lightBars(row, index) {
  const hasFocus = row.contains(document.activeElement);
  for (const bar of row.querySelectorAll(".bar")) {
    const isCurrent = +bar.dataset.index === index;
    bar.classList.toggle("ahead", +bar.dataset.index > index);
    bar.ariaCurrent = isCurrent ? "step" : null;
    bar.tabIndex = isCurrent ? 0 : -1;
    if (isCurrent && hasFocus) bar.focus({ preventScroll: true });
  }
}
