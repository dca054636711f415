// The defective chessboard. Positions are BigInts, so they are exact on a 2^60 board.
// The view is a square of 2^zoom cells. Past 128, each drawn cell stands for a block of real ones:
// that picture is true too, since each of its pieces is a union of real pieces.

import { call, remember } from "./calls.js";
import { $, ARROWS, clamp, grouped, sentence, whole } from "./dom.js";
import { Surface } from "./surface.js";

const MAX_ORDER = 60;
const DRAWN_ORDER = 7;
const STALE_MILLISECONDS = 100;
const BY_TURN = ["#0072b2", "#e69f00", "#56b4e9", "#f0e442"];
const BY_HEIGHT = ["#a5d8f3", "#e69f00", "#009e73", "#f0e442", "#cc79a7", "#0072b2", "#d55e00"];

const state = {};
const surface = new Surface($("chess-canvas"), draw);
let shown = null;
let asking = false;
let player = null;

const power = (exponent) => 1n << BigInt(exponent);
const coarseness = () => Math.max(state.zoom - DRAWN_ORDER, 0);
const block = () => power(coarseness());
const position = (text) => (/^\d{1,19},\d{1,19}$/.test(text ?? "") ? text.split(",").map(BigInt) : null);

export function open(query) {
  const order = whole(query.get("order"), 0, MAX_ORDER, 4);
  stopPlaying();
  update({
    order,
    hole: position(query.get("hole")) ?? [5n, 10n],
    depth: whole(query.get("depth"), 0, order, order),
    zoom: whole(query.get("zoom"), 0, order, order),
    corner: position(query.get("at")) ?? [0n, 0n],
    colour: query.get("colour") === "orientation" ? "orientation" : "depth",
    pinned: query.has("pinned"),
  });
}

function update(changes) {
  Object.assign(state, changes);
  const { order, colour, pinned } = state;
  state.zoom = clamp(state.zoom, Math.min(order, 1), order);
  state.hole = state.hole.map((x) => clamp(x, 0n, power(order) - 1n));
  state.corner = state.corner.map((x) => (clamp(x, 0n, power(order) - power(state.zoom)) / block()) * block());
  const zoomed = state.zoom < order;
  remember("chessboard", {
    order, hole: state.hole, depth: state.depth < order ? state.depth : "", zoom: zoomed ? state.zoom : "",
    at: zoomed ? state.corner : "", colour: colour === "depth" ? "" : colour, pinned: pinned ? 1 : "",
  });
  showControls();
  refresh();
}

function showControls() {
  const { order, hole, depth, zoom, corner } = state;
  const side = order > 12 ? `2^${order}` : power(order);
  $("chess-size").textContent = `${side} × ${side}`;
  $("order").value = order;
  [$("hole-row").value, $("hole-col").value] = hole;
  $("follow").checked = !state.pinned;
  $("chess-colour").value = state.colour;
  Object.assign($("depth"), { max: order, value: depth });
  $("depth-text").textContent = `Level ${depth} of ${order}. Pieces laid: ${grouped((power(2 * depth) - 1n) / 3n)}.`;
  $("halve").disabled = $("play").disabled = order === 0;
  $("double").disabled = order === MAX_ORDER;
  $("zoom-in").disabled = zoom <= 1;
  $("zoom-out").disabled = $("zoom-fit").disabled = zoom === order;
  const [rows, cols] = corner.map((x) => `${x} to ${x + power(zoom) - 1n}`);
  const scale = coarseness() ? ` Each square is a block ${grouped(block())} cells wide.` : "";
  $("chess-status").textContent = `Rows ${rows}, columns ${cols}.${scale}`;
  const near = coarseness() ? hole.map((x) => clamp(x - 16n, 0n, power(order) - 32n)) : corner;
  const span = coarseness() ? 32n : power(zoom);
  const window = span < power(order) ? ` --window ${near},${span},${span}` : "";
  const levels = depth < order ? ` --depth ${depth}` : "";
  $("chess-command").textContent = `tilework solve ${power(order)}x${power(order)} -t L3 --hole ${hole}${window}${levels}`;
}

function wanted() {
  const size = 2 ** (state.zoom - coarseness());
  const [hole, corner] = [state.hole, state.corner].map((cell) => cell.map((x) => x / block()));
  const request = { order: state.order - coarseness(), hole: `${hole}`, window: `${corner},${size},${size}` };
  return { request, key: JSON.stringify(request), size, hole, corner, skipped: coarseness() };
}

/** One request is out at a time. A reply for a place that the pointer has left is dropped, unless
 * it came quickly: a moving pointer is always a little ahead, and the picture must keep up. */
async function refresh() {
  if (asking) return;
  asking = true;
  for (let view = wanted(); view.key !== shown?.key; view = wanted()) {
    const asked = performance.now();
    const reply = await call("chessboard", view.request);
    $("chess-error").textContent = reply.error ? sentence(reply.error) : "";
    if (reply.error) break;
    const behind = view.key !== wanted().key;
    if (behind && performance.now() - asked > STALE_MILLISECONDS) continue;
    shown = { ...view, ...reply };
    if (behind) draw();
  }
  asking = false;
  draw();
}

function draw() {
  if (!shown) return;
  const { size, labels, depths, turns, hole, corner, request } = shown;
  surface.begin(size, size);
  const laid = labels.map((label) => (label >= 0 && depths[label] < state.depth ? label : -1));
  const [bare, gap] = [surface.theme("cell"), surface.cell > 9 ? 1 : 0];
  laid.forEach((label, at) => label < 0 && labels[at] >= 0 && surface.square(Math.floor(at / size), at % size, bare, gap));
  if (state.depth < request.order) drawSubproblems(request.order - state.depth);
  const colour = (depth, piece) =>
    state.colour === "depth" ? BY_HEIGHT[(request.order - 1 - depth) % BY_HEIGHT.length] : BY_TURN[turns[piece]];
  surface.pieces(laid, depths.map(colour));
  const [row, col] = hole.map((x, axis) => Number(x - corner[axis]));
  if (Math.min(row, col) >= 0 && Math.max(row, col) < size) {
    surface.dot(row, col, Math.max(surface.cell * 0.3, 5 * surface.ratio), surface.theme("text"), surface.theme("card"));
  }
  Object.assign(surface.canvas.dataset, { hole: request.hole, pieces: new Set(laid.filter((own) => own >= 0)).size });
}

/** The squares that are still to be tiled, each with one cell taken. */
function drawSubproblems(order) {
  const { size, corner } = shown;
  for (let line = 0; line <= size; line++) {
    if ((corner[0] + BigInt(line)) % power(order) === 0n) surface.frame(line, 0, 0, size, surface.theme("soft"), 1.5);
    if ((corner[1] + BigInt(line)) % power(order) === 0n) surface.frame(0, line, size, 0, surface.theme("soft"), 1.5);
  }
}

function resize(order) {
  const scaled = (x) => (x << BigInt(order)) >> BigInt(state.order);
  stopPlaying();
  update({ order, hole: state.hole.map(scaled), zoom: order, depth: state.depth < state.order ? Math.min(state.depth, order) : order });
}

/** Zoom, keeping a cell at the same place on the screen. Without one, close in on the hole if it shows. */
function zoomTo(asked, anchor = null) {
  const zoom = clamp(asked, Math.min(state.order, 1), state.order);
  const span = power(state.zoom);
  const seen = state.hole.every((x, axis) => x >= state.corner[axis] && x < state.corner[axis] + span);
  const centre = seen ? state.hole : state.corner.map((x) => x + span / 2n);
  const corner = anchor
    ? anchor.map((x, axis) => x - ((x - state.corner[axis]) * power(zoom)) / span)
    : centre.map((x) => x - power(zoom) / 2n);
  update({ zoom, corner });
}

function cellUnder(event) {
  return surface.cellAt(event)?.map((x, axis) => state.corner[axis] + BigInt(x) * block());
}

function stopPlaying() {
  clearInterval(player);
  player = null;
  $("play").textContent = "Play";
}

$("play").onclick = () => {
  if (player) return stopPlaying();
  if (state.depth === state.order) update({ depth: Math.max(state.order - state.zoom - 1, 0) });
  $("play").textContent = "Pause";
  player = setInterval(() => {
    if ($("chessboard").hidden || state.depth + 1 >= state.order - coarseness()) {
      stopPlaying();
      return $("chessboard").hidden || update({ depth: state.order });
    }
    update({ depth: state.depth + 1 });
  }, 800);
};
$("depth").oninput = (event) => {
  stopPlaying();
  update({ depth: Number(event.target.value) });
};
$("order").oninput = (event) => resize(Number(event.target.value));
$("double").onclick = () => resize(state.order + 1);
$("halve").onclick = () => resize(state.order - 1);
$("follow").onchange = (event) => update({ pinned: !event.target.checked });
$("chess-colour").onchange = (event) => update({ colour: event.target.value });
$("zoom-in").onclick = () => zoomTo(state.zoom - 1);
$("zoom-out").onclick = () => zoomTo(state.zoom + 1);
$("zoom-fit").onclick = () => zoomTo(state.order);
$("zoom-hole").onclick = () => {
  const zoom = Math.min(state.zoom, 4);
  update({ zoom, corner: state.hole.map((x) => x - power(zoom) / 2n), pinned: true });
};
$("hole-row").onchange = $("hole-col").onchange = () => {
  const hole = position(`${$("hole-row").value.trim()},${$("hole-col").value.trim()}`);
  const fits = hole?.every((x) => x < power(state.order));
  $("chess-error").textContent = fits ? "" : `Rows and columns run from 0 to ${power(state.order) - 1n}.`;
  if (fits) update({ hole, pinned: true });
};

const { canvas } = surface;
const fingers = new Map();
let press = null;
let wheel = 0;

function spread() {
  const [one, other] = fingers.values();
  return Math.hypot(one.clientX - other.clientX, one.clientY - other.clientY);
}

canvas.onpointerdown = (event) => {
  canvas.setPointerCapture(event.pointerId);
  fingers.set(event.pointerId, event);
  press = fingers.size > 1 ? { pinch: spread(), moved: true } : { place: surface.place(event), corner: state.corner, event };
};
canvas.onpointermove = (event) => {
  if (fingers.has(event.pointerId)) fingers.set(event.pointerId, event);
  const hole = cellUnder(event);
  if (press?.pinch) {
    const steps = fingers.size > 1 ? Math.trunc(Math.log2(spread() / press.pinch) * 2) : 0;
    if (!steps) return;
    press.pinch = spread();
    return zoomTo(state.zoom - Math.sign(steps), hole);
  }
  if (press) press.moved ||= Math.hypot(event.clientX - press.event.clientX, event.clientY - press.event.clientY) > 6;
  if (press?.moved && state.zoom < state.order) {
    const place = surface.place(event);
    update({ corner: press.corner.map((x, axis) => x + BigInt(Math.round(press.place[axis] - place[axis])) * block()) });
  } else if (hole && (press?.moved || !state.pinned) && `${hole}` !== `${state.hole}`) {
    update({ hole });
  }
};
canvas.onpointerup = canvas.onpointercancel = (event) => {
  const hole = cellUnder(event);
  if (press && !press.moved && hole && event.type === "pointerup") {
    update({ hole, pinned: event.pointerType === "mouse" ? !state.pinned || `${hole}` !== `${state.hole}` : state.pinned });
  }
  fingers.delete(event.pointerId);
  if (!fingers.size) press = null;
};
canvas.addEventListener("wheel", (event) => {
  event.preventDefault();
  wheel += event.deltaY * (event.deltaMode ? 40 : 1);
  if (Math.abs(wheel) < 80) return;
  zoomTo(state.zoom + Math.sign(wheel), cellUnder(event));
  wheel = 0;
}, { passive: false });
canvas.onkeydown = (event) => {
  const step = ARROWS[event.key]?.map(BigInt);
  if (step && event.shiftKey) {
    update({ corner: state.corner.map((x, axis) => x + step[axis] * (power(state.zoom) / 4n || 1n)) });
  } else if (step) {
    const hole = state.hole.map((x, axis) => x + step[axis] * block());
    update({ hole, corner: state.corner.map((x, axis) => clamp(x, hole[axis] - power(state.zoom) + block(), hole[axis])) });
  } else if ("+=-".includes(event.key) && !event.ctrlKey && !event.metaKey) {
    zoomTo(state.zoom + (event.key === "-" ? 1 : -1));
  } else {
    return;
  }
  event.preventDefault();
};
