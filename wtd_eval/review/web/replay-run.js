// What the page draws of any game's run, and how it draws that again without losing your place.
"use strict";

/** Who is playing, what they have just chosen, and buttons to the turns that matter. */
function summaryView(run, index) {
  const jumps = run.steps.flatMap(({ turn, marks }, at) =>
    marks
      .filter(([, text]) => text)
      .map(([kind, text], nth) => {
        const button = jumpButton(`mark ${at} ${nth}`, at, el(`i.mark.${kind}`), `${text}, turn ${turn}`);
        return Object.assign(button, { ariaCurrent: at === index ? "step" : null });
      }),
  );
  return el(
    "div.summary",
    el("header", el("h2", run.player.name), el("span.muted", run.setting), tag(run.ending.outcome, run.ending.text)),
    currentView(run, run.steps[index]),
    jumps.length > 0 && named("jumps", el("nav.jumps", jumps)),
  );
}

function currentView({ ending }, step) {
  if (!step) return el("p.current", el("span.turn", "The end"), el("b", ending.text), el("span", ending.cause));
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
  const panels = el("div.panels", sent ? sentView(run, run.steps[index]) : message, others);
  return el("article.side", el("h2", run.player.name), panels);
}

/** A step's last request. Its messages and their texts are stored once each, and named by number. */
function sentView({ player, opening, texts, messages }, step) {
  if (!step) return el("div.sent.panel", el("p.muted", "Nothing more was sent."));
  const pool = [DATA.openings[opening], ...texts];
  const blocks = step.request.map((number, at) => {
    const [role, parts] = messages[number];
    const text = parts.map((part) => pool[part]).join("");
    const heading = `${role} · ${counted([...text].length, "character")}`;
    const block = el(`pre.${role}`, text);
    if (role !== "system") return section("block", heading, scroller(`message ${at}`, block));
    // The rules are the same at every turn, so they stay where the reader left them.
    const rules = scroller(`rules ${at}`, block);
    rules.classList.add("lasting");
    return named(`system ${at}`, el("details.block", named(`heading ${at}`, el("summary.label", heading)), rules));
  });
  const notice =
    player.agent &&
    `An agent, ${player.agent}, stood between the game and the model. This is what the agent got. ` +
      "To read what the model got, open the log in inspect view.";
  return el("div.sent.panel", notice && el("p.notice", notice), blocks);
}

/** Run `draw`, and then put back the focus, what was open, and how far each box was scrolled. */
function redraw(draw) {
  const before = new Map(namedNodes().map(([key, node]) => [key, conditionOf(node)]));
  draw();
  for (const [key, node] of namedNodes()) {
    const was = before.get(key);
    if (was?.open) node.open = true;
    if (was?.hasFocus) node.focus({ preventScroll: true });
    if (was && (was.step === conditionOf(node).step || node.matches(".lasting"))) node.scrollTo(was.left, was.top);
    else if (node.matches(".jumps")) scrollToCurrent(node, was?.left ?? 0);
    else if (node.matches(".scroller:not(.lasting)")) scrollToNew(node);
  }
}

function namedNodes() {
  const nodes = [...document.querySelectorAll("[data-name]")];
  return nodes.map((node) => [`${node.closest("[data-side]").dataset.side} ${node.dataset.name}`, node]);
}

function conditionOf(node) {
  const { step } = node.closest("[data-side]").dataset;
  return { step, open: node.open, hasFocus: node === document.activeElement, left: node.scrollLeft, top: node.scrollTop };
}

function scrollToNew(box) {
  const top = box.querySelector(".new")?.offsetTop ?? box.scrollHeight;
  box.scrollTop = top - parseFloat(getComputedStyle(box).paddingTop);
}

/** Scroll a row of buttons from `left`, only as far as will show the current one. */
function scrollToCurrent(row, left) {
  const button = row.querySelector("[aria-current]");
  const end = button && button.offsetLeft + button.offsetWidth - row.clientWidth;
  row.scrollLeft = button ? Math.min(Math.max(left, end), button.offsetLeft) : left;
}
