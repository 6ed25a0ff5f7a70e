// The page's state: which run and which turn it shows, and the address that says so.
"use strict";

const PLAY_MILLISECONDS = 1400;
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
  $("missing").hidden = true;
  document.body.ariaBusy = "true";
  const sides = await Promise.all(
    DATA.matches[match].sides.map(async (side, which) => {
      const run = await unpacked(side.packed);
      return { ...side, ...run, steps: numbered(run.steps), player: DATA.players[which] };
    }),
  );
  if (state.match !== match) return; // Another was asked for meanwhile.
  const ticks = ticksOf(sides);
  const parting = sides.length > 1 ? partingOf(sides, ticks) : null;
  Object.assign(state, { sides, ticks });
  const focus = focusAndSide();
  fill($("timeline"), sides.map((side, which) => barsView(side, which, ticks, parting)));
  if (sides.length > 1) showParting(parting);
  $("run").selectedIndex = match;
  $("previous-run").ariaDisabled = match === 0;
  $("next-run").ariaDisabled = match === DATA.matches.length - 1;
  const tick = ticks.findLastIndex(({ turn, nth }) => turn < time.turn || (turn === time.turn && nth <= time.nth));
  show(tick, focus);
  document.body.ariaBusy = "false";
}

function showParting(parting) {
  $("parting").hidden = false;
  if (!parting) return fill($("parting"), "They never part: every choice that both made is the same.");
  const button = el("button", `They part on turn ${state.ticks[parting.tick].turn}`);
  button.onclick = () => goTo(parting.tick);
  const [ours, theirs] = parting.choices.map((choice) => el("b", choice));
  return fill($("parting"), button, el("span", ours, " against ", theirs));
}

/** The element that has the focus, and the side that it belongs to. */
function focusAndSide() {
  return [document.activeElement, document.activeElement.closest("[data-side]")?.dataset.side ?? 0];
}

function show(wanted = state.tick, [focused, focusedSide] = focusAndSide()) {
  const last = state.ticks.length - 1;
  if (last < 0) return;
  state.tick = Math.max(0, Math.min(wanted, last));
  const { turn, at } = state.ticks[state.tick];
  const each = (view) =>
    state.sides.map((side, which) => {
      const node = view(side, at[which], state);
      Object.assign(node.dataset, { side: which, step: `${state.match} ${at[which]}` });
      return node;
    });
  redraw(() => {
    fill($("summaries"), each(summaryView));
    fill($("stage"), each(sideView));
  });
  [...$("timeline").children].forEach((row, which) => lightBars(row, at[which]));
  // Where what had the focus is gone, the current bar takes it.
  if (!focused.isConnected && document.activeElement === document.body) {
    $("timeline").children[focusedSide].querySelector("[aria-current]").focus({ preventScroll: true });
  }
  $("position").value = state.tick === last ? "The end" : `Turn ${turn}`;
  // A disabled button would lose the focus, so these only say that they are.
  $("back").ariaDisabled = state.tick === 0;
  $("forward").ariaDisabled = state.tick === last;
  $("sent").ariaPressed = state.sent;
  if ($("lift")) $("lift").ariaPressed = state.lifted;
  if (state.tick === last) pause();
  writeAddress();
}

function goTo(tick) {
  $("missing").hidden = true;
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
  goTo(state.tick === state.ticks.length - 1 ? 0 : state.tick);
  state.timer = setInterval(() => show(state.tick + 1), PLAY_MILLISECONDS);
  return Object.assign($("play"), { textContent: "Pause", ariaPressed: true });
}

function address() {
  const { game, seed, epoch } = DATA.matches[state.match];
  const { turn, nth } = state.ticks[state.tick];
  const parts = [
    game && `game=${encodeURIComponent(game)}`,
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
  const match = DATA.matches.findIndex(
    ({ game, seed, epoch }) =>
      seed === number("seed") && epoch === number("epoch") && (!game || game === (asked.get("game") ?? game)),
  );
  state.lifted = Boolean($("lift")) && asked.get("dark") === "lifted";
  state.sent = asked.get("view") === "sent";
  openMatch(Math.max(match, 0), { turn: number("turn"), nth: number("nth") });
  $("missing").hidden = match >= 0 || !asked.has("seed");
}
