// The page's state, its controls, and its address.
"use strict";

const PLAY_MILLISECONDS = 1400;
const game = { labyrinth, adventure }[DATA.game];
const $ = (id) => document.getElementById(id);

const state = { match: 0, sides: [], ticks: [], tick: 0, lifted: false, sent: false, timer: null };

async function unpacked(text) {
  const bytes = Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0));
  const response = new Response(bytes);
  return new Response(response.body.pipeThrough(new DecompressionStream("deflate"))).json();
}

/** Show a run, or a pair, at the last decision no later than `time`. */
async function openMatch(match, time = { turn: 1, nth: 1 }) {
  if (!DATA.matches[match]) return;
  pause();
  state.match = match;
  document.body.ariaBusy = "true";
  const sides = await Promise.all(
    DATA.matches[match].sides.map(async ({ verdict, record: packed }) => {
      const record = await unpacked(packed);
      return { verdict, record, moments: numbered(game.moments(record)) };
    }),
  );
  if (state.match !== match) return; // Another was asked for meanwhile.
  const ticks = ticksOf(sides);
  const parting = sides.length > 1 ? partingOf(sides, ticks) : null;
  Object.assign(state, { sides, ticks });
  fill($("timeline"), sides.map((side, which) => barsView(side, which, ticks, parting)));
  if (sides.length > 1) showParting(parting);
  $("run").selectedIndex = match;
  $("previous-run").disabled = match === 0;
  $("next-run").disabled = match === DATA.matches.length - 1;
  show(ticks.findLastIndex((tick) => tick.turn < time.turn || (tick.turn === time.turn && tick.nth <= time.nth)));
  document.body.ariaBusy = "false";
}

function showParting(parting) {
  $("parting").hidden = false;
  if (!parting) return fill($("parting"), "They never part: every choice that both made is the same.");
  const jump = el("button", `They part on turn ${state.ticks[parting.tick].turn}`);
  jump.onclick = () => goTo(parting.tick);
  const [ours, theirs] = parting.choices.map((choice) => el("b", choice));
  return fill($("parting"), jump, el("span", ours, " against ", theirs));
}

function show(wanted = state.tick) {
  const last = state.ticks.length - 1;
  if (last < 0) return;
  state.tick = Math.max(0, Math.min(wanted, last));
  const { turn, at } = state.ticks[state.tick];
  fill($("stage"), state.sides.map((side, which) => sideView(side, which, at[which])));
  for (const box of $("stage").querySelectorAll("section > .scroller")) {
    const top = box.querySelector(".new")?.offsetTop ?? box.scrollHeight;
    box.scrollTop = top - parseFloat(getComputedStyle(box).paddingTop);
  }
  [...$("timeline").children].forEach((row, which) => lightBars(row, at[which]));
  $("position").value = state.tick === last ? "The end" : `Turn ${turn}`;
  $("back").disabled = state.tick === 0;
  $("forward").disabled = state.tick === last;
  $("lift").ariaPressed = state.lifted;
  $("sent").ariaPressed = state.sent;
  if (state.tick === last) pause();
  writeAddress();
}

function sideView(side, which, index) {
  const { seed } = DATA.matches[state.match];
  return el(
    `article.side.${DATA.game}`,
    el(
      "header",
      el("h2", DATA.players[which]),
      el("span.muted", `${game.setting(side.record)}  ·  seed ${seed}`),
      tag(side.verdict.outcome, side.verdict.text),
    ),
    el("div.panels", game.view(side, index, state)),
  );
}

function goTo(tick) {
  pause();
  show(tick);
}

function pause() {
  clearInterval(state.timer);
  state.timer = null;
  Object.assign($("play"), { textContent: "Play", ariaPressed: false });
}

function playOrPause() {
  if (state.timer) return pause();
  if (state.tick === state.ticks.length - 1) show(0);
  state.timer = setInterval(() => show(state.tick + 1), PLAY_MILLISECONDS);
  return Object.assign($("play"), { textContent: "Pause", ariaPressed: true });
}

function toggle(option) {
  state[option] = !state[option];
  show();
}

function switchTheme() {
  const root = document.documentElement.dataset;
  const isDark = root.theme ? root.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  root.theme = isDark ? "light" : "dark";
}

function address() {
  const { seed, epoch } = DATA.matches[state.match];
  const { turn, nth } = state.ticks[state.tick];
  const parts = [
    `seed=${seed}`,
    epoch > 1 && `epoch=${epoch}`,
    `turn=${turn === Infinity ? "end" : turn}`,
    nth > 1 && `nth=${nth}`,
    state.lifted && "dark=lifted",
    state.sent && "view=sent",
  ];
  return new URL(`#${parts.filter(Boolean).join("&")}`, location.href).href;
}

function writeAddress() {
  try {
    history.replaceState(null, "", address());
  } catch {
    // Safari refuses when an arrow key is held down, and so does a sandboxed frame.
  }
}

function readAddress() {
  const asked = new URLSearchParams(location.hash.slice(1));
  const number = (name) => (asked.get(name) === "end" ? Infinity : Number(asked.get(name) ?? 1) || 0);
  const match = DATA.matches.findIndex(({ seed, epoch }) => seed === number("seed") && epoch === number("epoch"));
  state.lifted = game.hasDark && asked.get("dark") === "lifted";
  state.sent = asked.get("view") === "sent";
  $("lost").hidden = match >= 0 || !asked.has("seed");
  return openMatch(Math.max(match, 0), { turn: number("turn"), nth: number("nth") });
}

async function copyLink() {
  try {
    await navigator.clipboard.writeText(address());
    $("link").textContent = "Copied";
    setTimeout(() => ($("link").textContent = "Copy link"), 1500);
  } catch {
    prompt("The link to this turn:", address());
  }
}

// Each control: its button, its key, and what it does.
const CONTROLS = [
  ["back", "arrowleft", () => goTo(state.tick - 1)],
  ["forward", "arrowright", () => goTo(state.tick + 1)],
  [null, "home", () => goTo(0)],
  [null, "end", () => goTo(Infinity)],
  ["play", " ", playOrPause],
  ["previous-run", "[", () => openMatch(state.match - 1)],
  ["next-run", "]", () => openMatch(state.match + 1)],
  ["sent", "s", () => toggle("sent")],
  ["lift", "d", () => game.hasDark && toggle("lifted")],
  ["theme", "t", switchTheme],
  ["link", null, copyLink],
];

function onKey(event) {
  // Some keyboards type a bracket with AltGr or Option.
  const isShortcut = event.metaKey || ((event.ctrlKey || event.altKey) && !"[]".includes(event.key));
  const isTaken = event.key === " " && event.target.matches("button, summary, select");
  const control = CONTROLS.find(([, key]) => key === event.key.toLowerCase());
  if (!control || isShortcut || isTaken) return;
  event.preventDefault();
  control[2]();
}

function start() {
  const hasEpochs = DATA.matches.some(({ epoch }) => epoch > 1);
  for (const { seed, epoch, sides } of DATA.matches) {
    const outcomes = sides.map(({ verdict }) => (sides.length > 1 && game.hasDark ? verdict.outcome : verdict.text));
    $("run").add(new Option(`Seed ${seed}${hasEpochs ? `, epoch ${epoch}` : ""} · ${outcomes.join(" | ")}`));
  }
  fill($("bar-key"), game.barKey.map(([kind, name]) => el("span", el(`i.mark.${kind}`), name)));
  $("lift").hidden = $("lift-key").hidden = !game.hasDark;
  for (const [id, , act] of CONTROLS) if (id) $(id).onclick = act;
  $("run").onchange = () => openMatch($("run").selectedIndex);
  $("timeline").onclick = ({ target }) => target.closest(".bar") && goTo(+target.closest(".bar").dataset.tick);
  // A button that kept the focus after a click would take the space bar from Play.
  addEventListener("click", ({ target, detail }) => detail && target.closest("button")?.blur());
  addEventListener("keydown", onKey);
  addEventListener("hashchange", readAddress);
  readAddress();
}

start();
