// The defective chessboard. Positions are BigInts, so they are exact on a 2^60 board.
// The view is a square of 2^zoom cells. Past 256, each drawn cell stands for a block of real ones:
// that picture is true too, since each of its pieces is a union of real pieces.

import { call, RETRY_MILLISECONDS } from "./answers.js";
import { gameAddress } from "./board.js";
import { $, ARROWS, clamp, isShortcut, sentence } from "./dom.js";
import { followGestures } from "./gestures.js";
import { readInteger, withoutCommas } from "./numbers.js";
import { Fault, flag, oneOf, View, whole } from "./state.js";
import { squares, Surface } from "./surface.js";

const MAX_ORDER = 60;
const DRAWN_ORDER = 8;
const PLAYED_ORDER = 4; // larger boards have too many completions to count at each move
const FINGER_PIXELS = 16;
const STALE_MILLISECONDS = 200;
const BY_TURN = ["#0072b2", "#e69f00", "#56b4e9", "#f0e442"];
const BY_HEIGHT = ["#a5d8f3", "#e69f00", "#009e73", "#f0e442", "#cc79a7", "#0072b2", "#d55e00"];

const power = (exponent) => 1n << BigInt(exponent);
const grouped = (number) => number.toLocaleString("en-US");

const position = (what, most) => (text) => {
  const cell = text.split(",").map(readInteger);
  if (cell.length === 2 && cell.every((x) => x !== null && x >= 0n && x <= most)) return cell;
  throw new Fault(`${what} needs a row and a column from 0 to ${most}`);
};

export const view = new View("chessboard", {
  order: () => [4, whole("the order", 0, MAX_ORDER)],
  hole: ({ order }) => [[5n, 10n].map((x) => clamp(x, 0n, power(order) - 1n)), position("the hole", power(order) - 1n)],
  depth: ({ order }) => [order, whole("the depth", 0, order)],
  zoom: ({ order }) => [order, whole("the zoom", Math.min(order, 1), order)],
  at: ({ order, zoom }) => ["0,0", position("the corner of the view", power(order) - power(zoom))],
  colour: () => ["depth", oneOf("the colour", "depth", "orientation")],
  pinned: () => [0, flag("pinned")],
}, render);

const surface = new Surface($("chess-canvas"), draw);
let state = null;
let shown = null;
let asking = false;
let player = null;

const coarseness = (zoom = state.zoom) => Math.max(zoom - DRAWN_ORDER, 0);
const block = (zoom) => power(coarseness(zoom));

/** For the buttons and the pointer, whose moves end at the board's edge. Typed text is never clamped. */
function update(changes) {
  const { order, hole, depth, zoom, corner, pinned } = { ...state, ...changes };
  const at = corner.map((x) => (clamp(x, 0n, power(order) - power(zoom)) / block(zoom)) * block(zoom));
  view.set({ order, hole: hole.map((x) => clamp(x, 0n, power(order) - 1n)), depth, zoom, at, pinned: Number(pinned) });
}

function render(values) {
  state = { ...values, corner: values.at.map((x) => (x / block(values.zoom)) * block(values.zoom)) };
  if (view.fault) shown = null;
  if (shown) $("chess-error").textContent = "";
  showControls();
  refresh();
}

function showControls() {
  const { order, depth, zoom, corner, pinned } = state;
  const side = order > 12 ? `2^${order}` : power(order);
  $("chess-size").textContent = `${side} × ${side}`;
  $("order").value = order;
  const [row, ...rest] = view.texts.hole.split(",");
  view.fill($("hole-row"), row);
  view.fill($("hole-col"), rest.join());
  $("follow").checked = !pinned;
  Object.assign($("depth"), { max: order, value: depth });
  $("depth-text").textContent = `Level ${depth} of ${order}. Pieces laid: ${grouped((power(2 * depth) - 1n) / 3n)}.`;
  $("halve").disabled = $("play").disabled = order === 0;
  $("double").disabled = order === MAX_ORDER;
  $("zoom-in").disabled = zoom <= 1;
  $("zoom-out").disabled = $("zoom-fit").disabled = zoom === order;
  // Where a swipe has nothing to move, it scrolls the page.
  surface.canvas.classList.toggle("still", pinned && zoom === order);
  const [rows, cols] = corner.map((x) => `${x} to ${x + power(zoom) - 1n}`);
  const scale = coarseness() ? ` Each square is a block ${grouped(block())} cells wide.` : "";
  $("chess-status").textContent = view.fault ? "" : `Rows ${rows}, columns ${cols}.${scale}`;
  $("chess-command").textContent = view.fault ? "" : command();
  showGame();
}

function command() {
  const { order, hole, window } = wanted().request;
  const part = state.zoom < state.order ? ` --window ${window}` : "";
  const levels = state.depth < order ? ` --depth ${state.depth}` : "";
  const note = coarseness() ? "  # with a cell for each block" : "";
  return `tilework solve ${power(order)}x${power(order)} -t L3 --hole ${hole}${part}${levels}${note}`;
}

function showGame() {
  const order = Math.min(state.order, PLAYED_ORDER);
  const hole = state.hole.map((x) => Number(x >> BigInt(state.order - order)));
  const line = Array.from({ length: 2 ** order }, (_, n) => n);
  const board = line.map((row) => line.map((col) => (row === hole[0] && col === hole[1] ? "." : "X")).join("")).join("/");
  $("chess-game").href = gameAddress({ board, tiles: "L3" });
  $("chess-game").textContent = `Lay them yourself on ${line.length} × ${line.length}`;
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
  for (let asked = wanted(); view.isShown && !view.fault && asked.key !== shown?.key; asked = wanted()) {
    const began = performance.now();
    const reply = await call("chessboard", asked.request);
    $("chess-error").textContent = reply.error ? sentence(reply.error) : "";
    if (reply.error) {
      shown = null;
      if (reply.offline) setTimeout(refresh, RETRY_MILLISECONDS);
      break;
    }
    const behind = asked.key !== wanted().key;
    if (view.fault || (behind && performance.now() - began > STALE_MILLISECONDS)) continue;
    shown = { ...asked, ...reply };
    if (behind) draw();
  }
  asking = false;
  draw();
}

function draw() {
  if (!shown) {
    Object.assign(surface.canvas.dataset, { hole: "", pieces: 0 });
    return surface.begin();
  }
  const { size, labels, depths, turns, hole, corner, request } = shown;
  surface.begin(squares(size, size));
  const laid = labels.map((label) => (label >= 0 && depths[label] < state.depth ? label : -1));
  const [bare, gap] = [surface.theme("cell"), surface.cell > 9 ? surface.theme("card") : null];
  laid.forEach((label, at) => label < 0 && labels[at] >= 0 && surface.fill(Math.floor(at / size), at % size, bare, gap));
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
    if ((corner[0] + BigInt(line)) % power(order) === 0n) surface.line(line, 0, 0, size, surface.theme("soft"), 1.5);
    if ((corner[1] + BigInt(line)) % power(order) === 0n) surface.line(0, line, size, 0, surface.theme("soft"), 1.5);
  }
}

function resize(order) {
  const scaled = (x) => (x << BigInt(order)) >> BigInt(state.order);
  stopPlaying();
  update({ order, hole: state.hole.map(scaled), zoom: order, depth: state.depth < state.order ? Math.min(state.depth, order) : order });
}

/** Zoom, keeping an anchor at its place on the screen. Without one, close in on the hole if it shows. */
function zoomTo(asked, fixed = null) {
  const zoom = clamp(asked, Math.min(state.order, 1), state.order);
  const span = power(state.zoom);
  const seen = state.hole.every((x, axis) => x >= state.corner[axis] && x < state.corner[axis] + span);
  const centre = seen ? state.hole : state.corner.map((x) => x + span / 2n);
  const corner = fixed
    ? fixed.cell.map((x, axis) => x - part(fixed.shares[axis], zoom) + block(zoom) / 2n)
    : centre.map((x) => x - power(zoom) / 2n);
  update({ zoom, corner });
}

const part = (share, zoom) => (BigInt(Math.floor(share * 2 ** 30)) * power(zoom)) >> 30n;
let anchor = null;

/** The cell under a pointer, and how far across the view that is. It holds while the pointer rests,
 * since the picture may lag behind the zoom, and each view is rounded to whole blocks. */
function anchorAt(point) {
  const key = `${point.clientX},${point.clientY} ${state.zoom} ${state.corner}`;
  const shares = surface.place(point).map((x) => clamp(x / (surface.frame.rows || 1), 0, 0.999999));
  return key === anchor?.key ? anchor : { shares, cell: shares.map((share, axis) => state.corner[axis] + part(share, state.zoom)) };
}

function zoomAt(steps, point) {
  anchor = anchorAt(point);
  zoomTo(state.zoom - steps, anchor);
  anchor.key = `${point.clientX},${point.clientY} ${state.zoom} ${state.corner}`;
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
    // Once the levels are too fine to see, the rest are laid at once.
    const depth = state.depth < state.order - coarseness() ? state.depth + 1 : state.order;
    if (view.isShown) update({ depth });
    if (!view.isShown || depth === state.order) stopPlaying();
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
$("zoom-in").onclick = () => zoomTo(state.zoom - 1);
$("zoom-out").onclick = () => zoomTo(state.zoom + 1);
$("zoom-fit").onclick = () => zoomTo(state.order);
$("zoom-hole").onclick = () => {
  const zoom = Math.min(state.zoom, 4);
  update({ zoom, corner: state.hole.map((x) => x - power(zoom) / 2n), pinned: true });
};
$("hole-row").oninput = $("hole-col").oninput = ({ target }) =>
  view.set({ hole: ["hole-row", "hole-col"].map((id) => withoutCommas($(id).value.trim())), pinned: 1 }, target);
addEventListener("hashchange", stopPlaying);

function follow(event) {
  const hole = cellUnder(event);
  if (hole && !state.pinned && `${hole}` !== `${state.hole}`) update({ hole });
}

let grip = null;

followGestures(surface.canvas, {
  hover: follow,
  press: (event) => (grip = { place: surface.place(event), corner: state.corner }),
  drag(event) {
    if (state.zoom === state.order) return follow(event);
    const place = surface.place(event);
    update({ corner: grip.corner.map((x, axis) => x + BigInt(Math.round(grip.place[axis] - place[axis])) * block()) });
  },
  tap(event) {
    const hole = cellUnder(event);
    if (!hole) return;
    if (event.pointerType === "mouse") return update({ hole, pinned: !state.pinned || `${hole}` !== `${state.hole}` });
    // A finger is wider than a small cell, and a stray tap must not move a pinned hole.
    const reach = BigInt(Math.floor((FINGER_PIXELS * surface.ratio) / surface.cell)) * block() + block() - 1n;
    const isOnHole = hole.every((x, axis) => x - state.hole[axis] <= reach && state.hole[axis] - x <= reach);
    if (!state.pinned || isOnHole) return update(state.pinned ? { pinned: false } : { hole, pinned: true });
    $("chess-error").textContent = "The hole is pinned. Tap it to set it free.";
  },
  zoom: zoomAt,
});

surface.canvas.onkeydown = (event) => {
  if (isShortcut(event)) return;
  const step = ARROWS[event.key]?.map(BigInt);
  if (step && event.shiftKey) {
    update({ corner: state.corner.map((x, axis) => x + step[axis] * (power(state.zoom) / 4n || 1n)) });
  } else if (step) {
    const hole = state.hole.map((x, axis) => x + step[axis] * block());
    update({ hole, corner: state.corner.map((x, axis) => clamp(x, hole[axis] - power(state.zoom) + block(), hole[axis])) });
  } else if (["+", "=", "-"].includes(event.key)) {
    zoomTo(state.zoom + (event.key === "-" ? 1 : -1));
  } else {
    return;
  }
  event.preventDefault();
};
