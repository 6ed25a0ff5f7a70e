// What the page draws of any game's run, and how it draws that again without losing your place.
"use strict";

/** Who is playing, what they have just chosen, and buttons to the turns that matter. */
function summaryView(run, index) {
  const jumps = run.steps.flatMap(({ turn, marks }, at) =>
    marks
      .filter(([, text]) => text)
      .map(([kind, text, detail], nth) => {
        const words = [text, detail && el("span.detail", `: ${detail}`), `, turn ${turn}`];
        const button = jumpButton(`mark ${at} ${nth}`, at, el(`i.mark.${kind}`), words);
        return Object.assign(button, { ariaCurrent: at === index ? "step" : null });
      }),
  );
  const setting = el("span.muted", run.setting.join(DOT));
  const verdicts = run.steps[index]?.verdicts ?? [run.ending.cause].filter(Boolean);
  return el(
    "div.summary",
    el("header", el("h2", run.player), setting, tag(run.ending.outcome, run.ending.text)),
    currentView(run, run.steps[index]),
    jumps.length > 0 && named("jumps", el("nav.jumps", jumps)),
    verdicts.length > 0 && el("p.verdict", verdicts.join(" ")),
  );
}

function currentView({ ending }, step) {
  if (!step) return el("p.current", el("span.turn", "The end"), el("b", ending.text));
  return el(
    "p.current",
    el("span.turn", `Turn ${step.turn}`),
    el("b.choice", step.choices.join(", then ") || "No action: the run stopped here"),
    step.last_line && el("span", el("span.label", "Reply ends"), el("span.last-line", step.last_line)),
  );
}

/** The game draws its own panels. As sent takes the place of the first, which is the message. */
function sideView(run, index, { lifted, sent }) {
  const [message, ...others] = panelsOf(run, index, { lifted });
  const panels = el("div.panels", sent ? sentView(run, index) : message, others);
  return el("article.side", el("h2", run.player), panels);
}

/**
 * A step's last request. Its messages and their texts are stored once each, and named by number.
 * The rules and the messages that were sent before are folded, and any other opens at its first part that is new.
 */
function sentView({ notice, opening, texts, messages, steps }, index) {
  if (!steps[index]) return el("div.sent.panel", el("p.muted", "Nothing more was sent."));
  const pool = [DATA.openings[opening], ...texts];
  const [request, before] = [steps[index].request, steps[index - 1]?.request ?? []];
  const old = new Set(before.flatMap((number) => messages[number][1]));
  const blocks = request.map((number) => {
    const [role, parts] = messages[number];
    const text = el(`pre.${role}`, parts.map((part) => el(`span.${old.has(part) ? "" : "new"}`, pool[part])));
    return { heading: `${role} · ${counted([...text.textContent].length, "character")}`, text };
  });
  const isNew = (number, at) => at === request.length - 1 || (messages[number][0] !== "system" && number !== before[at]);
  const folded = blocks.splice(0, request.findIndex(isNew));
  const shown = blocks.map(({ heading, text }, at) => section("block", heading, scroller(`message ${at}`, text)));
  return el("div.sent.panel", notice && el("p.notice", notice), folded.length > 0 && foldView(folded), shown);
}

/** It begins the same at every turn, so it stays where the reader left it. */
function foldView(blocks) {
  const isOne = blocks.length === 1;
  const box = scroller("earlier", blocks.map(({ heading, text }) => [!isOne && el("h3.label", heading), text]));
  box.classList.add("lasting");
  const heading = el("summary.label", isOne ? blocks[0].heading : counted(blocks.length, "earlier message"));
  return named("fold", el("details.block", named("heading", heading), box));
}

/** Run `draw`, and then put back the focus, what was open, and how far each box was scrolled. */
function redraw(draw) {
  const before = new Map(namedNodes().map(([key, node]) => [key, conditionOf(node)]));
  draw();
  for (const [key, node] of namedNodes()) {
    const was = before.get(key);
    if (was?.open) node.open = true;
    if (was?.hasFocus) node.focus({ preventScroll: true });
    if (was && (was.step === conditionOf(node).step || node.matches(".lasting, .jumps"))) node.scrollTop = was.top;
    else if (!node.matches(".lasting")) scrollWithin(node, node.querySelector(".new, .entry:last-child"));
    const current = node.querySelector("[aria-current]");
    const below = current && current.offsetTop - node.scrollTop;
    if (below < 0 || below > node.clientHeight - current?.offsetHeight) scrollWithin(node, current);
  }
}

function namedNodes() {
  const nodes = [...document.querySelectorAll("[data-name]")];
  return nodes.map((node) => [`${node.closest("[data-side]").dataset.side} ${node.dataset.name}`, node]);
}

function conditionOf(node) {
  const { step } = node.closest("[data-side]").dataset;
  return { step, open: node.open, hasFocus: node === document.activeElement, top: node.scrollTop };
}

function scrollWithin(box, child) {
  if (child) box.scrollTop = child.offsetTop - parseFloat(getComputedStyle(box).paddingTop);
}
