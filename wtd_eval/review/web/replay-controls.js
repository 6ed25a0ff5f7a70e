// The page's buttons and keys, and its start.
"use strict";

const THEME_KEY = "wtd-theme";

// Each control: its button, its key, and what it does.
const CONTROLS = [
  ["back", "arrowleft", () => goTo(state.tick - 1)],
  ["forward", "arrowright", () => goTo(state.tick + 1)],
  [null, "home", () => goTo(0)],
  [null, "end", () => goTo(Infinity)],
  ["play", " ", playOrPause],
  ["previous-run", "[", () => openMatch(state.match - 1)],
  ["next-run", "]", () => openMatch(state.match + 1)],
  ["sent", "s", () => toggle("sent", ".sent", innerHeight / 3)],
  ["lift", "d", () => $("lift") && toggle("lifted", ".dark > svg")],
  ["theme", "t", switchTheme],
  ["link", null, copyLink],
];

/** Flip a switch, and show the nearest of the things that it changes. */
function toggle(option, changed, height) {
  state[option] = !state[option];
  show();
  reveal(document.querySelectorAll(changed), height);
}

/** Scroll the page as little as will show one of these nodes, or `height` pixels from its top. */
function reveal(nodes, height = Infinity) {
  const top = document.querySelector(".transport").offsetHeight + 8;
  const distances = [...nodes].map((node) => {
    const box = node.getBoundingClientRect();
    const bottom = Math.min(box.bottom, box.top + height);
    return Math.min(box.top - top, Math.max(0, Math.ceil(bottom - innerHeight)));
  });
  scrollBy(0, distances.sort((a, b) => Math.abs(a) - Math.abs(b))[0] ?? 0);
}

/** Go to a side's step, and show why it was marked: its verdict, or else what the game said. */
function jump(side, index) {
  goTo(state.ticks.findIndex(({ at }) => at[side] === index));
  const within = (selector) => document.querySelector(`[data-side="${side}"] ${selector}`);
  reveal([within(".verdict") ?? within(".log") ?? within(".current")]);
}

function switchTheme() {
  const root = document.documentElement.dataset;
  const isDark = root.theme ? root.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  root.theme = isDark ? "light" : "dark";
  withStorage((storage) => storage.setItem(THEME_KEY, root.theme));
}

function withStorage(use) {
  try {
    return use(localStorage);
  } catch {
    return null; // A browser may forbid storage, and then the theme is forgotten on a reload.
  }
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

/** Whether the focused element has a use of its own for this key. */
function isTaken({ target, key }) {
  if (target.matches("select")) return true;
  if (target.matches(".scroller")) {
    return key.startsWith("Arrow") ? target.scrollWidth > target.clientWidth : [" ", "Home", "End"].includes(key);
  }
  return key === " " && target.matches("button:not(.bar), summary");
}

function onKey(event) {
  // Some keyboards type a bracket with AltGr or Option.
  const isShortcut = event.metaKey || ((event.ctrlKey || event.altKey) && !"[]".includes(event.key));
  const control = CONTROLS.find(([, key]) => key === event.key.toLowerCase());
  if (!control || isShortcut || isTaken(event)) return;
  event.preventDefault();
  control[2]();
}

function onClick({ target, detail }) {
  const button = target.closest("button");
  // A button that kept the focus after a click would take the space bar from Play.
  if (detail) button?.blur();
  if (button?.matches(".bar")) goTo(+button.dataset.tick);
  if (button?.matches(".jump")) jump(button.closest("[data-side]").dataset.side, +button.dataset.index);
}

function listRuns() {
  const list = $("run");
  const hasEpochs = DATA.matches.some(({ epoch }) => epoch > 1);
  for (const { game, seed, epoch, sides } of DATA.matches) {
    const name = `${game ? `${game}, seed` : "Seed"} ${seed}${hasEpochs ? `, epoch ${epoch}` : ""}`;
    list.add(new Option(`${name} · ${sides.map(({ ending }) => ending.text).join(" | ")}`));
  }
  // After a choice by pointer, the keys go back to the page. A keyboard user keeps the list.
  let byPointer = false;
  for (const type of ["pointerdown", "keydown", "blur"]) {
    list.addEventListener(type, () => (byPointer = type === "pointerdown"));
  }
  list.onchange = () => {
    if (byPointer) list.blur();
    openMatch(list.selectedIndex);
  };
}

function start() {
  const theme = withStorage((storage) => storage.getItem(THEME_KEY));
  if (theme) document.documentElement.dataset.theme = theme;
  listRuns();
  for (const [id, , act] of CONTROLS) if ($(id)) $(id).onclick = act;
  addEventListener("click", onClick);
  addEventListener("keydown", onKey);
  addEventListener("hashchange", readAddress);
  readAddress();
}

start();
