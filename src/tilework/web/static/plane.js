// The words for the server's verdict on the whole plane.

import { plural } from "./dom.js";

const RING = "A ring is a layer of pieces that covers every cell touching the pieces inside it.";

export function verdictOn({ covers }, subject, verb = "tiles") {
  if (covers === null) return `It is not known whether ${subject.toLowerCase()} ${verb} the plane.`;
  return `${subject} ${covers ? verb : "cannot cover"} the plane.`;
}

export function legendOf({ covers, rings, pieces }) {
  if (covers) return `The outlined patch of ${plural(pieces, "piece")} repeats for ever, in two directions. Its copies are paler.`;
  if (covers === null) return `${RING} At least ${plural(rings, "ring")} can be laid round the outlined piece, but no patch was found that repeats.`;
  return `${RING} ${rings ? `At most ${plural(rings, "ring")}` : "Not even one"} can be laid round a piece, such as the outlined one.`;
}
