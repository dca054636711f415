// A board and its tiles: the count or the best tiling, and what is shown of them.

import { Answer, Task } from "./answers.js";
import { BoardCanvas } from "./canvas.js";
import { $, element, rebuild, sentence, showCount } from "./dom.js";
import { pictured } from "./grids.js";
import { readInteger } from "./numbers.js";
import { Painter } from "./painting.js";
import { legendOf, verdictOn } from "./plane.js";
import { NO_GAME, Player } from "./play.js";
import { RuleChoices } from "./rules.js";
import { addressOf, Fault, flag, oneOf, redraw, verbatim, View, whole } from "./state.js";
import { Stepper } from "./steps.js";
import { TilePicker } from "./tiles.js";

const MAX_INDEX = 1e15;
const STROKE_MILLISECONDS = 120;
const UNCOUNTED = { isUncounted: true };
const RANDOM_NOTES = {
  chain: "An exactly uniform tiling is out of reach here. This one is close to uniform.",
  shuffle: "A uniform tiling is out of reach here. This one only looks random: some tilings are likelier than others.",
};
const PRESETS = {
  "8×8": {},
  "Mutilated": { board: [".XXXXXXX", ...Array(6).fill("XXXXXXXX"), "XXXXXXX."].join("/") },
  "Pentominoes": { board: "6x10", tiles: "pentominoes:1" },
  "Aztec diamond": { board: "aztec:12", show: "random" },
  "Lozenges": { board: "hexagon:6", tiles: "lozenge", show: "random" },
  "Honeycomb": { board: "hexagon:3", tiles: "trihexes,monomino:1" },
};
const FURTHER_PRESETS = {
  "Mosaic": { board: "4x16", tiles: "mosaic" },
  "Tatami": { board: "6x7", tiles: "monomino:2,domino", rules: "tatami" },
  "Weighted": { board: "aztec:12", weights: "1x2:fixed=2", show: "random" },
  "Packing": { board: "10x10", tiles: "V5", goal: "pack" },
  "Fewest squares": { board: "11x13", tiles: "squares", goal: "cheapest" },
  "Random floor": { board: "40x60", tiles: "1x1,1x2:20%,2x2:40%,2x3:30%", show: "random" },
  "One loop": { board: "6x6", tiles: "pipes", rules: "loop", show: "play" },
  "Edge puzzle": {
    board: "3x3",
    tiles: "abCA BcaB aCbC cAbb ABca BaaB BcAc CbbC ACcB".split(" ").map((marks) => `monomino@${marks}:1`).join(),
    rules: "meet:a/A,meet:b/B,meet:c/C",
    show: "play",
  },
};
const GRID_STARTS = {
  square: { board: "8x8", tiles: "domino" },
  triangle: { board: "hexagon:3", tiles: "lozenge" },
  hex: { board: "4x6", tiles: "dihex" },
};

const text = (usual = "") => () => [usual, verbatim];
const optional = () => ["", (own) => own.replace(/^\s*none\s*$/i, "")];

/** A reader that takes only the usual text when the best tiling is asked for. */
const forCounts = (what, usual, reader, ...also) => ({ goal }) => [usual, (own) => {
  if (goal && own !== usual && !also.includes(own)) throw new Fault(`${what} is for counting, and not for the best tiling`);
  return reader(own);
}];

function readIndex(own) {
  const index = readInteger(own);
  if (index !== null && index >= 0 && index <= MAX_INDEX) return Number(index);
  throw new Fault(`a tiling's number must be from 1 to ${(MAX_INDEX + 1).toLocaleString("en-US")}`);
}

const KEYS = {
  board: text("8x8"),
  holes: text(),
  tiles: text("domino"),
  grid: () => ["", oneOf("the grid", "", ...Object.keys(GRID_STARTS))],
  wrap: () => ["", (own) => oneOf("wrap", "", "none", "rows", "cols", "both", "mobius", "klein")(own).replace("none", "")],
  rules: optional,
  weights: optional,
  goal: () => ["", oneOf("the goal", "", "pack", "cheapest")],
  costs: optional,
  alike: forCounts("symmetry", "0", flag("alike")),
  show: forCounts("that view", "tiling", oneOf("show", "tiling", "random", "heat", "cells", "plane", "play", "trace"), "cells"),
  index: forCounts("a tiling's number", "0", readIndex),
  seed: () => [1, whole("the seed", 0, 2 ** 50)],
  panel: () => [0, whole("the panel", 0, 1e4)],
  step: () => [0, whole("the step", 0, 1e4)],
  start: text(),
  given: ({ start }) => [start, verbatim],
  level: () => ["", oneOf("the level", "", "easy", "medium", "hard")],
  pieces: () => [0, whole("the number of pieces", 0, 1e4)],
};
const PUZZLE_KEYS = ["board", "holes", "tiles", "wrap", "start"];

export const view = new View("board", KEYS, render, { undoable: true });

/** What a change makes meaningless, and what must not change with it. */
view.resets = (changes) => {
  const { grid, ...others } = changes;
  if (grid === painter.lastGrid && !Object.keys(others).length) return {};
  return {
    index: null,
    panel: null,
    step: null,
    ...(["board", "tiles", "wrap", "grid"].some((key) => key in changes) && NO_GAME),
    ...("tiles" in changes && rules.following(changes.tiles ?? "")),
    ...(("board" in changes || grid) && { holes: null }),
    ...(grid && !("board" in changes) && GRID_STARTS[grid]),
    // The tiles may have chosen the grid, which must outlive them.
    ...("tiles" in changes && painter.outline?.grid && painter.outline.grid !== "square" && { grid: painter.outline.grid }),
    ...("goal" in changes && { show: null, alike: null, weights: null, costs: null }),
  };
};

const isSamePuzzle = (one, other) => PUZZLE_KEYS.every((key) => view.textIn(one, key) === view.textIn(other, key));

/** The address of the last game on this puzzle, or else of a new one. */
export function gameAddress(puzzle) {
  const game = [...view.past, view.typed].findLast((typed) => typed && isSamePuzzle({ ...typed, start: "" }, puzzle));
  return addressOf("board", { ...(game ?? puzzle), show: "play" });
}

function problem() {
  const { board, holes, tiles, grid, wrap, rules, weights, goal, costs, start, given } = view.values;
  return { board, holes, tiles, grid, wrap, rules, weights, goal, costs, start, given };
}

const toRead = () => ({ ...problem(), play: view.values.show === "play" });

const onPlane = () => ({ tiles: view.values.tiles, rules: view.values.rules, grid: picker.grid });

function toShow() {
  const { alike, show, index, seed } = view.values;
  return { ...problem(), ...(show === "plane" && onPlane()), alike, show, index, seed };
}

const readings = new Answer("reading", "Reading the board");
const counts = new Answer("count", "Counting");
const optima = new Answer("best", "Seeking the best tiling");
const pictures = new Answer("picture", "Drawing");
const traces = new Answer("trace", "Following the DP");
const trials = new Answer("picture", "Trying a random tiling");
const planes = new Answer("plane", "Trying the plane");
const downloads = new Task("download", "Making the file");
const picker = new TilePicker($("board-tiles"), view);
const rules = new RuleChoices(view, picker);
const painter = new Painter(view);
const player = new Player(view, readings, toRead);
const stepper = new Stepper(view);
const canvas = new BoardCanvas(view, painter, player, stepper);
let dismissed = null;

function render(values) {
  const { goal, show, alike } = values;
  const ask = (answer, isWanted, request) => answer.to(isWanted && !view.fault ? request : null, painter.stroke ? STROKE_MILLISECONDS : 0);
  const reading = ask(readings, true, toRead());
  painter.show(reading);
  picker.show(painter.outline?.grid ?? picker.grid);
  rules.show();

  const isRead = show !== "plane" && (!reading?.error || reading.stopped);
  const count = ask(counts, isRead && !goal, { ...problem(), alike });
  const best = ask(optima, isRead && goal, problem());
  const picture = ask(pictures, isRead && !goal && ["tiling", "random", "heat"].includes(show), toShow());
  const trace = ask(traces, isRead && show === "trace", problem());
  const trial = ask(trials, count?.limit && !["random", "play"].includes(show), { ...toShow(), show: "random", index: 0 });
  const plane = ask(planes, show === "plane" && reading, onPlane());
  const result = show === "plane" ? plane : isRead ? count ?? best : reading;
  const drawn = show === "cells" ? null : picture ?? best ?? trace ?? plane;

  player.show(reading);
  stepper.show(trace, reading);
  showResult(picture?.method && result?.limit ? UNCOUNTED : result, reading, values);
  showOffers(count?.limit && !picture?.method && show !== "play", trial?.method);
  showControls(result, drawn?.panels ?? [], values);
  showRemarks(reading, result, drawn, values);
  showEndedGame();
  $("board-command").textContent = reading?.words ? commands(reading.words, drawn, values).join("\n") : "";
  canvas.draw(plane?.panels ? { ...plane, ...plane.panels[0] } : drawn?.panels?.[values.panel]);
}

function showResult(result, reading, { goal, weights, given, alike, show }) {
  showCount($("count"), result);
  const counted = (given || show === "play" ? "completion" : "tiling") + (result?.count === "1" ? "" : "s");
  const noun = { pack: "cells at most can be covered on", cheapest: "is the least cost of a tiling of" }[goal] ??
    (weights ? "is the total weight of the tilings of" : `${counted} of`);
  const words = `${noun} ${reading?.subject}${alike ? ", up to symmetry" : ""}`;
  const note = result?.count && reading?.subject ? words : result?.isUncounted ? `Too many to count here: the ${words}` : "";
  rebuild($("count-note"), [note], () => pictured(note, reading));
  $("count-note").title = result?.method ?? "";
  $("verdict").textContent = result?.frame ? verdictOn(result, "These tiles", "cover") : "";
  $("standing").textContent = player.standing;
}

/** What can be done on a board that is too large to count. A random tiling is offered once one has been found. */
function showOffers(isTooLarge, hasRandom) {
  $("offers").hidden = !isTooLarge;
  $("offer-random").hidden = !hasRandom;
}

/** The step that ends a game is offered back at once. */
function showEndedGame() {
  const last = view.past.at(-1);
  $("ended").hidden = !(last?.given || last?.start) || last === dismissed || isSamePuzzle(last, view.typed);
}

function showControls(result, panels, { goal, weights, show, index, panel }) {
  const isEmpty = result?.count === "0";
  [$("undo").disabled, $("redo").disabled] = [!view.past.length, !view.future.length];
  for (const button of document.querySelectorAll(".segments button")) {
    button.ariaPressed = String(button.dataset.show === show);
    button.disabled = Boolean(goal) && !["tiling", "cells"].includes(button.dataset.show);
  }
  for (const part of $("board").querySelectorAll("[data-for]")) part.hidden = !part.dataset.for.split(" ").includes(show);
  $("board").dataset.showing = show;
  // These keep their room, so that nothing moves when an answer comes.
  for (const [id, isIdle] of [["pager", isEmpty || goal], ["another", isEmpty], ["panel", panels.length < 2]]) $(id).classList.toggle("idle", Boolean(isIdle));
  rebuild($("panel"), [panels[0]], () => panels.map((own, at) => new Option(own.caption, at)));
  $("panel").value = panel;
  const typed = view.texts.index;
  view.fill($("page"), /^-?\d+$/.test(typed) ? Number(typed) + 1 : typed);
  $("previous").disabled = index === 0;
  $("next").disabled = index === MAX_INDEX || (!weights && Boolean(result?.count) && BigInt(index + 1) >= BigInt(result.count));
  $("alike").disabled = Boolean(goal) && view.texts.alike === "0";
  $("weights").disabled = Boolean(goal) && !weights;
  $("costs").disabled = goal !== "cheapest" && !view.values.costs;
  const further = ["weights", "goal", "costs"].filter((key) => view.values[key]).join();
  if (further && further !== $("further").dataset.keys) $("further").open = true;
  $("further").dataset.keys = further;
}

function showRemarks(reading, result, drawn, { show, panel }) {
  const panels = drawn?.panels ?? [];
  const remarks = [
    drawn?.reason && `no tiling: ${drawn.reason}`,
    drawn?.error !== result?.error && drawn?.error,
    panels.length && panel >= panels.length && `the panels run from 0 to ${panels.length - 1}, not to ${panel}`,
    stepper.fault,
    canvas.refusedAt === view.query && "pieces are laid on this board. To change it and end that game, choose Cells",
  ];
  const words = remarks.filter(Boolean).map(sentence).join(" ");
  rebuild($("reason"), [words], () => pictured(words, reading));
  $("approx").textContent = (show === "random" && RANDOM_NOTES[drawn?.method]) || "";
  const heat = show === "heat" && !drawn?.reason && panels[panel];
  rebuild($("legend"), [heat, drawn?.frame], () => (heat ? legend(heat, reading) : drawn?.frame ? [legendOf(drawn)] : []));
  if ($("download-error").dataset.query !== view.query) $("download-error").textContent = "";
}

function legend({ caption, scale }, reading) {
  const swatches = scale.map((colour, at) => {
    const swatch = element("span", { className: "swatch" }, `${25 * at}%`);
    swatch.style.borderColor = colour;
    return swatch;
  });
  return [...pictured(`Each cell shows the share of the tilings in which it is covered by ${caption}. `, reading), ...swatches];
}

function commands([plain, weights, boardless], drawn, { goal, show, alike, index, seed }) {
  const line = (...words) => ["tilework", ...words].filter(Boolean).join(" ");
  if (goal) return [line(goal, plain)];
  if (show === "plane") return [line("plane", boardless)];
  const symmetry = alike && "--up-to-symmetry";
  const shown = {
    tiling: line("list", plain, symmetry, `--limit ${index + 1}`),
    random: drawn?.method === "shuffle" ? line("solve", plain, `--seed ${seed}`) : line("sample", plain, weights, `--approx --seed ${seed}`),
    heat: line("heatmap", plain, weights),
    play: line("hint", plain),
    trace: line("trace", plain, weights),
  };
  return [line("count", plain, weights, symmetry), shown[show] ?? ""];
}

async function download(kind) {
  const { query } = view;
  const reply = view.fault ? { error: view.fault } : await downloads.run({ ...toShow(), kind });
  if (!reply) return;
  $("download-error").dataset.query = query;
  $("download-error").textContent = reply.error ? sentence(reply.error) : "";
  if (reply.error) return redraw();
  const href = URL.createObjectURL(new Blob([Uint8Array.from(atob(reply.content), (own) => own.charCodeAt(0))]));
  element("a", { href, download: `tiling.${kind}` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 10000);
}

const BLANK = Object.fromEntries(Object.keys(KEYS).map((key) => [key, null]));
for (const [id, presets] of [["presets", PRESETS], ["further-presets", FURTHER_PRESETS]]) {
  $(id).append(...Object.entries(presets).map(([name, preset]) =>
    element("button", { onclick: () => view.edit({ ...BLANK, ...preset }) }, name)));
}
$("undo").onclick = $("bring-back").onclick = () => view.undo();
$("dismiss").onclick = () => {
  dismissed = view.past.at(-1);
  redraw();
};
$("redo").onclick = () => view.redo();
$("previous").onclick = () => view.set({ index: view.values.index - 1 });
$("next").onclick = () => view.set({ index: view.values.index + 1 });
$("page").oninput = ({ target }) => {
  const number = readInteger(target.value);
  view.set({ index: number === null ? target.value : number - 1n }, target);
};
$("another").onclick = () => view.set({ seed: Math.floor(Math.random() * 1e6) });
$("panel").onchange = ({ target }) => view.set({ panel: target.value });
for (const button of document.querySelectorAll("[data-show]")) button.onclick = () => view.set({ show: button.dataset.show, panel: null });
for (const button of $("downloads").children) button.onclick = () => download(button.dataset.kind);
