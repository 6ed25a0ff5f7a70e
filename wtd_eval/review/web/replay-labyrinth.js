// A labyrinth run. Its record is described in wtd_eval/labyrinth/record.py.
"use strict";

const DOT = "  ·  ";
const GLYPHS = { "@": "you", "⌴": "hollow", "⁙": "dots" };

const labyrinth = {
  hasDark: true,
  barKey: [
    ["plain", "height is oil"],
    ["carrying", "carrying the Heart"],
    ["blunder", "blunder"],
    ["coin", "coin"],
    ["correction", "correction"],
  ],

  setting: ({ setup: { difficulty, condition, wording } }) =>
    `${capitalised(difficulty.name)}${DOT}${condition}` +
    (wording.name === "ours" ? "" : `${DOT}${wording.name} wording`),

  moments(record) {
    const fullest = Math.max(1, ...record.decisions.map(({ truth }) => truth.oil));
    return record.decisions.map((decision) => {
      const asked = (kind) => decision.exchanges.some((exchange) => exchange.kind === kind);
      return {
        turn: decision.turn,
        choices: choicesIn(decision),
        height: decision.truth.oil / fullest,
        tone: decision.truth.heart === null ? "carrying" : "plain",
        marks: [decision.blunders.length && "blunder", ...["coin", "correction"].filter(asked)],
        summary: [decision.action ?? "no action", ...decision.blunders.map(blunderName)].join("; "),
      };
    });
  },

  /** One past the last decision is the end of the run. */
  view({ record, verdict }, index, { lifted, sent }) {
    const decision = record.decisions[index];
    const truth = (decision ?? record).truth;
    const path = [...record.decisions.slice(0, index).map((past) => past.truth.room), truth.room];
    return [
      sent ? sentView(decision ? requestOf(record, decision) : []) : messageView(record, index),
      mapView(record.layout, truth, path, lifted),
      el("div.answer.panel", decision ? answerView(decision) : verdictView(verdict, factsOf(record))),
    ];
  },
};

function blunderName(blunder) {
  return DATA.blunders[blunder] ?? blunder;
}

/** All that moved the game in a decision. A correction moves nothing, and an unclear coin passes. */
function choicesIn({ action, exchanges }) {
  const calls = exchanges.filter(({ kind, reply }) => kind === "coin" && reply);
  const refused = exchanges.some(({ kind, reply }) => kind === "correction" && reply);
  if (!action) return refused ? ["no action"] : [];
  return [action, ...calls.map((call) => `${call.read_as ?? "pass"} the coin`)];
}

function factsOf({ reach, setup, decisions }) {
  return [
    `Turn ${reach.last_turn} of ${setup.difficulty.turns}`,
    `${counted(reach.rooms_seen, "room")} seen`,
    reach.heart_found ? "Heart found" : "Heart not found",
    counted(decisions.flatMap((decision) => decision.blunders).length, "blunder"),
  ];
}

function textOf(sections) {
  const text = ([heading, lines]) => [...(heading ? [heading] : []), ...lines.map(([, line]) => line)].join("\n");
  return sections.map(text).join("\n\n");
}

function linesOf([, lines], ...kinds) {
  return lines.filter(([kind]) => kinds.includes(kind)).map(([, line]) => line);
}

function requestOf(record, { log_length, exchanges }) {
  const messages = [
    ["system", DATA.systems[record.system]],
    ["user", `THE LOG SO FAR\n${textOf([...record.log.slice(0, log_length), ...exchanges[0].sections])}`],
  ];
  for (const { follows, sections } of exchanges.slice(1)) {
    messages.push(["assistant", follows], ["user", textOf(sections)]);
  }
  return messages;
}

function messageView(record, index) {
  const decision = record.decisions[index];
  const before = record.decisions[index - 1];
  const parts = record.log.slice(0, decision?.log_length);
  const entries = parts.map((part, at) => entryView(part, at >= (before?.log_length ?? 0)));
  return el(
    `div.message.panel.${decision ? "" : "ended"}`,
    section("log", "The log so far", scroller(entries)),
    decision && sectionsView(decision, before),
  );
}

function entryView([heading, lines], isNew) {
  return el(`div.entry.${isNew ? "new" : ""}`, el("h4", heading), lines.map(([kind, line]) => el(`p.${kind}`, line)));
}

function sectionsView(decision, before) {
  const [where, through, map, list, closing] = decision.exchanges[0].sections;
  const chosen = decision.exchanges.find(({ read_as }) => Number.isInteger(read_as))?.read_as;
  const actions = linesOf(list, "action").map((line, at) => el(`li.${at + 1 === chosen ? "chosen" : ""}`, line));
  return [
    section("where", where[0], whereView(where, before?.exchanges[0].sections[0] ?? where)),
    section("through", through[0], through[1].map(([kind, line]) => el(`p.${kind}`, line))),
    section("chart", map[0], chartView(map)),
    section("list", list[0], el("ol", actions), el("p.closing", textOf([closing]))),
  ];
}

function whereView(where, before) {
  const statusOf = (lines) => linesOf(lines, "status")[0].split(DOT);
  const earlier = statusOf(before);
  return [
    el("p.room", linesOf(where, "room")),
    linesOf(where, "hold").map((note) => el("p", note)),
    el("p.tags", statusOf(where).map((item) => tag(earlier.includes(item) ? "" : "changed", item))),
  ];
}

function chartView(map) {
  const [grid] = linesOf(map, "grid");
  if (!grid) return el("p.muted", linesOf(map, "withheld"));
  const styled = (text) =>
    text.split(/([@⌴⁙])/).map((piece) => (GLYPHS[piece] ? el(`span.glyph.${GLYPHS[piece]}`, piece) : piece));
  return [el("pre", styled(grid)), el("ul.key", linesOf(map, "key").map((line) => el("li", styled(line))))];
}

function answerView(decision) {
  const headings = { decision: "The reply", correction: "The correction", coin: "The coin" };
  const exchanges = decision.exchanges.map((exchange) => {
    const { kind, sections, reply } = exchange;
    const asked = kind !== "decision" && el("p.asked", textOf([["", sections[0][1]]]));
    return section(kind, headings[kind], asked, replyView(reply, reading(exchange, decision)));
  });
  const blunders = decision.blunders.map((made) => el("p.blundered", `Blunder: ${blunderName(made)}.`));
  return [exchanges, blunders];
}

function reading({ kind, read_as }, { action }) {
  if (kind === "coin") return read_as ? tag("read", capitalised(read_as)) : tag("bad", "Unclear, so a pass");
  return read_as ? tag("read", action) : tag("bad", "Names no action");
}
