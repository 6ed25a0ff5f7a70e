// A parser adventure. Its record is described in wtd_eval/adventure/record.py.
"use strict";

const FAULTS = {
  no_command: "No command",
  too_long: "The command is too long",
  bad_characters: "The command has characters that cannot be typed",
};
const EVENTS = {
  rejected: "Not understood",
  key_pressed: "A key was pressed",
  file: "A file was asked for",
};

const adventure = {
  hasDark: false,
  barKey: [
    ["plain", "height is progress"],
    ["earned", "progress made"],
    ["hint", "hint"],
    ["correction", "reminder or lost turn"],
  ],

  setting: ({ setup }) => `${setup.story}  ·  ${setup.prompt} prompt`,

  moments(record) {
    const points = pointsByTurn(record);
    const outOf = record.setup.achievements.length || Math.max(1, maximumOf(record), points.at(-1));
    return record.turns.map((turn, index) => ({
      turn: turn.number,
      choices: [turn.command ?? "no command"],
      height: points[index + 1] / outOf,
      tone: points[index + 1] > points[index] ? "earned" : "plain",
      marks: [turn.hints.length && "hint", turn.attempts[0].fault && "correction"],
      summary: [turn.command ?? "a lost turn", ...(turn.scene?.earned ?? [])].join("; "),
    }));
  },

  /** One past the last turn is the end of the run. */
  view({ record, verdict }, index, { sent }) {
    const turn = record.turns[index];
    const facts = [`${counted(record.turns.length, "turn")} of ${record.setup.turns}`];
    return [
      sent ? sentView(turn ? promptOf(turn) : []) : transcriptView(record, index),
      el("div.answer.panel", turn ? scratchpadView(turn) : verdictView(verdict, facts)),
      progressView(record, turn?.number ?? Infinity),
    ];
  },
};

/** Each scene, or null for a lost turn. A scene's index is its turn. */
function scenesOf(record) {
  return [record.opening, ...record.turns.map((turn) => turn.scene)];
}

/** The best so far: achievements, or else the game's own points. */
function pointsByTurn(record) {
  let best = 0;
  return scenesOf(record).map((scene) => {
    if (record.setup.achievements.length) best += scene?.earned.length ?? 0;
    else best = Math.max(best, scene?.game_score?.points ?? 0);
    return best;
  });
}

function maximumOf(record) {
  return Math.max(0, ...scenesOf(record).map((scene) => scene?.game_score?.maximum ?? 0));
}

function promptOf({ request, attempts: [first, second] }) {
  const reminded = second ? [["assistant", first.visible], ["user", first.reminder]] : [];
  return [["user", request], ...reminded];
}

function sceneView(scene) {
  if (!scene) return el("p.muted", "A lost turn: nothing was typed.");
  const named = (event) => EVENTS[event] ?? capitalised(event.replace("_", " "));
  return [
    el("p.output", scene.output),
    el(
      "p.tags",
      scene.earned.map((name) => tag("good", `★ ${name}`)),
      scene.events.map((event) => tag("", named(event))),
    ),
  ];
}

function transcriptView(record, index) {
  const turns = record.turns.slice(0, index + 1).map((turn, at) => {
    const typed = el("h4.typed", el("span.muted", `${turn.number} `), `> ${turn.command ?? ""}`);
    const hinted = turn.hints.length > 0 && tag("hint", "Hinted");
    return el(`div.entry.${at === index ? "new" : ""}`, hinted, typed, sceneView(turn.scene));
  });
  const opening = el(`div.entry.${index === 0 ? "new" : ""}`, sceneView(record.opening));
  return el("div.transcript.panel", section("log", "The game", scroller(opening, turns)));
}

function scratchpadView({ hints, attempts, command }) {
  const replies = attempts.map(({ reply, fault, reminder }, at) => {
    const made = fault ? FAULTS[fault] && tag("bad", FAULTS[fault]) : tag("read", `> ${command}`);
    return [
      section("scratchpad", at ? "The second try" : "The scratchpad", replyView(reply, made)),
      reminder && section("correction", "The reminder", el("p.asked", reminder)),
    ];
  });
  return [hints.map((hint) => section("hinted", "A hint, put into the scratchpad", el("p", hint))), replies];
}

function progressView(record, now) {
  const scenes = scenesOf(record);
  const achievements = record.setup.achievements.map((name) => {
    const turn = scenes.findIndex((scene) => scene?.earned.includes(name));
    const state = turn < 0 || turn > now ? "" : turn === now ? "earned.now" : "earned";
    return el(`li.${state}`, el("span", name), el("span.when", turn < 0 ? "never" : `turn ${turn}`));
  });
  const score = scenes.slice(0, now + 1).findLast((scene) => scene?.game_score)?.game_score;
  const own = score && `The game's own score: ${score.points}${score.maximum ? ` of ${score.maximum}` : ""}`;
  const earned = achievements.filter((item) => item.matches(".earned")).length;
  const heading = achievements.length ? `Achievements · ${earned} of ${achievements.length}` : "Score";
  const note = own || (achievements.length ? null : "The game has shown no score.");
  return el("div.progress.panel", section("", heading, el("ul", achievements), note && el("p.muted", note)));
}
