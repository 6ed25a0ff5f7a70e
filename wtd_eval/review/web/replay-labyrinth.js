// A labyrinth run. Its record is described in wtd_eval/labyrinth/record.py.
"use strict";

const HEADINGS = ["WHERE YOU ARE", "WHAT COMES THROUGH", "YOUR MAP", "WHAT YOU CAN DO"];
const TURN_MESSAGE = new RegExp(`^${HEADINGS.map((name) => `${name}\n([^]*?)\n\n`).join("")}([^]*)$`);
const DOT = "  ·  ";
const GLYPHS = { "@": "you", "⌴": "hollow", "⁙": "dots" };
const LOG_LINES = [
  ["roll", /^(Pit save: )?d20 /],
  ["fact", /^(Coin|Result|Landing|Then|Oil|Room|Came through|Doorways|The run ends): /],
];

const labyrinth = {
  hasDark: true,
  barKey: [
    ["plain", "height is oil"],
    ["carrying", "carrying the Heart"],
    ["blunder", "blunder"],
    ["coin", "coin"],
    ["correction", "correction"],
  ],

  setting: (record) =>
    `${capitalised(record.difficulty)}${DOT}${record.condition}` +
    (record.wording_name === "ours" ? "" : `${DOT}${record.wording_name} wording`),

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

function factsOf({ reach, turns, decisions }) {
  return [
    `Turn ${reach.last_turn} of ${turns}`,
    `${counted(reach.rooms_seen, "room")} seen`,
    reach.heart_found ? "Heart found" : "Heart not found",
    counted(decisions.flatMap((decision) => decision.blunders).length, "blunder"),
  ];
}

function requestOf(record, { log_length, exchanges }) {
  const messages = [
    ["system", DATA.systems[record.system]],
    ["user", record.log.slice(0, log_length).join("") + exchanges[0].prompt],
  ];
  for (const { follows, prompt } of exchanges.slice(1)) {
    messages.push(["assistant", follows], ["user", prompt]);
  }
  return messages;
}

function messageView(record, index) {
  const decision = record.decisions[index];
  const before = record.decisions[index - 1];
  const parts = record.log.slice(0, decision?.log_length);
  const entries = parts.map((part, at) => entryView(part, at, at >= (before?.log_length ?? 0)));
  return el(
    `div.message.panel.${decision ? "" : "ended"}`,
    section("log", "The log so far", scroller(entries)),
    decision && sectionsView(decision, before),
  );
}

function entryView(part, at, isNew) {
  // The first part begins with the section's own heading.
  const [heading, ...lines] = part.trimEnd().split("\n").slice(at === 0 ? 1 : 0);
  const kindOf = (line) => LOG_LINES.find(([, start]) => start.test(line))?.[0] ?? "journal";
  return el(
    `div.entry.${isNew ? "new" : ""}`,
    el("h4", heading),
    lines.map((line) => el(`p.${kindOf(line)}`, line)),
  );
}

/** Where you are, what comes through, the map, the list, and the closing line. */
function sectionsOf(decision) {
  return decision?.exchanges[0].prompt.match(TURN_MESSAGE)?.slice(1);
}

function sectionsView(decision, before) {
  const sections = sectionsOf(decision);
  if (!sections) return el("pre.where", decision.exchanges[0].prompt);
  const [where, through, map, list, closing] = sections;
  const chosen = decision.exchanges.find(({ read_as }) => Number.isInteger(read_as))?.read_as;
  const [tells, ...doorways] = through.split("\n");
  const actions = list.split("\n").map((line, at) => el(`li.${at + 1 === chosen ? "chosen" : ""}`, line));
  return [
    section("where", HEADINGS[0], whereView(where, sectionsOf(before)?.[0] ?? where)),
    section("through", HEADINGS[1], el("p.tells", tells), doorways.map((line) => el("p", line))),
    section("chart", HEADINGS[2], chartView(map)),
    section("list", HEADINGS[3], el("ol", actions), el("p.closing", closing)),
  ];
}

function whereView(where, before) {
  const statusOf = (text) => text.split("\n").at(-1).split(DOT);
  const [room, ...notes] = where.split("\n").slice(0, -1);
  const earlier = statusOf(before);
  return [
    el("p.room", room),
    notes.map((note) => el("p", note)),
    el("p.tags", statusOf(where).map((item) => tag(earlier.includes(item) ? "" : "changed", item))),
  ];
}

function chartView(map) {
  const [, grid, key] = map.split(/^```\n/m);
  if (!grid) return el("p.muted", map);
  const styled = (text) =>
    text.split(/([@⌴⁙])/).map((piece) => (GLYPHS[piece] ? el(`span.glyph.${GLYPHS[piece]}`, piece) : piece));
  return [el("pre", styled(grid)), el("ul.key", key.split("\n").map((line) => el("li", styled(line))))];
}

function answerView(decision) {
  const headings = { decision: "The reply", correction: "The correction", coin: "The coin" };
  const exchanges = decision.exchanges.map((exchange) => {
    const { kind, prompt, reply } = exchange;
    const asked = kind !== "decision" && el("p.asked", prompt.replace(/^THE COIN\n/, ""));
    return section(kind, headings[kind], asked, replyView(reply, reading(exchange, decision)));
  });
  const blunders = decision.blunders.map((made) => el("p.blundered", `Blunder: ${blunderName(made)}.`));
  return [exchanges, blunders];
}

function reading({ kind, read_as }, { action }) {
  if (kind === "coin") return read_as ? tag("read", capitalised(read_as)) : tag("bad", "Unclear, so a pass");
  return read_as ? tag("read", action) : tag("bad", "Names no action");
}
