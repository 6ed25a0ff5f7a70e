// The drawn labyrinth: only the rooms stood in, or, with the dark lifted, all of it.
"use strict";

const SIDE = 10;
const CELL = 50;
const ROOM = 34;
const MARGIN = 20;
const WAYS = { n: -SIDE, e: 1, s: SIDE, w: -1 };
const SIZES = { player: 29, thing: 34, heart: 23, pit: 23, creature: 15, flask: 15 };
const FIGURES = {
  player: "the player",
  path: "path",
  thing: "the thing",
  scent: "scent",
  heart: "the Heart",
  entrance: "entrance",
  plinth: "plinth",
  lair: "lair",
  pit: "pit",
  bloom: "spore bloom",
  snare: "snare",
  portal: "portal",
  creature: "creature",
  flask: "oil flask",
};

function svg(tag, attributes, ...children) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children.flat(Infinity).filter(Boolean));
  return node;
}

function centre(room) {
  return [((room % SIDE) + 0.5) * CELL, (Math.floor(room / SIDE) + 0.5) * CELL];
}

function neighbours(layout, room) {
  return [...layout.doorways[room]].map((way) => room + WAYS[way]);
}

function stepsBetween(layout, from, to) {
  const steps = new Map([[from, 0]]);
  for (const [room, far] of steps) {
    for (const next of neighbours(layout, room)) if (!steps.has(next)) steps.set(next, far + 1);
  }
  return steps.get(to);
}

/** `path` is the player's room at each decision so far. */
function mapView({ layout, plinth_marked }, truth, path, lifted) {
  const stoodIn = new Set(path);
  const rooms = lifted ? [...layout.doorways.keys()] : [...stoodIn];
  const figures = lifted ? trueFigures(layout, truth) : knownFigures(layout, truth, stoodIn, plinth_marked);
  const whole = SIDE * CELL + 2 * MARGIN;
  const drawing = svg(
    "svg",
    { viewBox: `${-MARGIN} ${-MARGIN} ${whole} ${whole}`, role: "img", "aria-label": "Map" },
    rulers(),
    lifted ? null : [...layout.doorways.keys()].map((room) => disc("unknown", room, 1)),
    rooms.map((room) => doorways(layout, room, stoodIn.has(room))),
    rooms.map((room) => floor(room, layout.regions[room], stoodIn.has(room))),
    disc("lamplight", truth.room, 45 + 5 * Math.min(truth.oil, 12)),
    lifted && [disc("reek", truth.thing, 62), Object.entries(truth.scent).map(scent)],
    trail(layout, path),
    [...Map.groupBy(figures, ({ room }) => room).values()].map(roomFigures),
  );
  const kinds = new Set(["path", lifted && "scent", ...figures.map(({ kind }) => kind)]);
  const key = Object.entries(FIGURES)
    .filter(([kind]) => kinds.has(kind))
    .map(([kind, name]) => el("li", svg("svg", { class: kind }, sprite(kind)), name));
  return el(
    `figure.map.dark.${lifted ? "lifted" : ""}`,
    el(
      "figcaption",
      el("span.label", lifted ? "The dark, lifted" : "Where the lamp has been"),
      lifted && el("span.nearness", nearness(layout, truth)),
    ),
    drawing,
    el("ul.key", key),
  );
}

function nearness(layout, truth) {
  const steps = stepsBetween(layout, truth.room, truth.thing);
  return steps ? `The thing is ${counted(steps, "room")} away` : "The thing is here";
}

function fixtures(layout, truth) {
  const hazards = Object.entries(layout.hazards).map(([room, kind]) => {
    const spent = truth.harmless.includes(+room);
    return { kind, room: +room, spent, name: spent && `${FIGURES[kind]}, disarmed or spent` };
  });
  return [...["entrance", "plinth", "lair"].map((kind) => ({ kind, room: layout[kind] })), ...hazards];
}

function playerAndHeart({ room, heart }) {
  return [{ kind: "player", room }, { kind: "heart", room: heart ?? room }];
}

function knownFigures(layout, truth, stoodIn, plinthMarked) {
  const isKnown = ({ kind, room }) => stoodIn.has(room) || (kind === "plinth" && plinthMarked);
  return [...playerAndHeart(truth), ...fixtures(layout, truth)].filter(isKnown);
}

function trueFigures(layout, truth) {
  const creature = ([room, kind]) => ({ kind: "creature", room: +room, name: kind.replace("_", " ") });
  return [
    ...playerAndHeart(truth),
    { kind: "thing", room: truth.thing },
    ...fixtures(layout, truth),
    ...Object.entries(truth.creatures).map(creature),
    ...truth.flasks.map((room) => ({ kind: "flask", room })),
  ];
}

function sprite(kind, place = {}) {
  return svg("use", { href: `#figure-${kind}`, ...place });
}

/** All that shares a room, in rows, so that no figure hides another. */
function roomFigures(figures) {
  const columns = Math.ceil(Math.sqrt(figures.length));
  const rows = Math.ceil(figures.length / columns);
  const slot = (CELL - 2) / columns;
  return figures.map(({ kind, room, name, spent }, index) => {
    const row = Math.floor(index / columns);
    const inRow = Math.min(columns, figures.length - row * columns);
    const size = Math.min(SIZES[kind] ?? 19, slot);
    const [middleX, middleY] = centre(room);
    const x = middleX + ((index % columns) - (inRow - 1) / 2) * slot - size / 2;
    const y = middleY + (row - (rows - 1) / 2) * slot - size / 2;
    return svg(
      "g",
      { class: `figure ${kind} ${spent ? "spent" : ""}`, "data-room": room },
      svg("title", {}, name || FIGURES[kind]),
      sprite(kind, { x, y, width: size, height: size }),
    );
  });
}

function disc(kind, room, r, more = {}) {
  const [cx, cy] = centre(room);
  return svg("circle", { class: kind, cx, cy, r, "data-room": room, ...more });
}

function scent([room, amount]) {
  const strength = Math.min(1, Math.sqrt(amount / 2));
  return disc("haze", +room, 24 + 20 * strength, { opacity: 0.3 + 0.7 * strength });
}

function floor(room, region, stoodIn) {
  const [x, y] = centre(room).map((middle) => middle - ROOM / 2);
  const kind = `floor ${region} ${stoodIn ? "stood-in" : ""}`;
  return svg("rect", { class: kind, x, y, width: ROOM, height: ROOM, rx: 5 }, svg("title", {}, region));
}

/** A room's half of each of its passages. */
function doorways(layout, room, stoodIn) {
  const [x, y] = centre(room);
  const halves = neighbours(layout, room).map(centre);
  const d = halves.map(([toX, toY]) => `M${x} ${y}L${(x + toX) / 2} ${(y + toY) / 2}`).join("");
  return svg("path", { class: `doorways ${stoodIn ? "stood-in" : ""}`, d });
}

/** Older steps are fainter. A step through no doorway was through a portal. */
function trail(layout, path) {
  return path.slice(1).map((room, index) => {
    const from = path[index];
    if (from === room) return null;
    return svg("path", {
      class: neighbours(layout, from).includes(room) ? "trail" : "trail leap",
      d: `M${centre(from)}L${centre(room)}`,
      opacity: 0.4 + (0.6 * (index + 2)) / path.length,
    });
  });
}

/** Rows and columns, numbered as on the player's own map. */
function rulers() {
  return Array.from({ length: SIDE }, (_, index) => {
    const along = (index + 0.5) * CELL;
    const number = (x, y) => svg("text", { class: "ruler", x, y }, `${index + 1}`);
    return [number(along, -7), number(-9, along)];
  });
}
