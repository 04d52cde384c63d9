// Small figures that are set over each other, and say one thing together.
import type { BoxIndex } from "../layout/box-index.js";
import { boxAround, grown, isLevel, middleX, overlapX } from "../layout/boxes.js";
import type { Rules } from "../layout/lines.js";
import type { Piece } from "./pieces.js";

const isDigits = ({ text }: Piece) => /^\d{1,3}$/.test(text);
const isDeviation = ({ text }: Piece) => /^(?:[-+−–]\d[\d.,]{0,7}|0|0[.,]0{1,4})$/.test(text);
const isSmaller = (piece: Piece, than: Piece) => piece.size < 0.92 * than.size;
const follows = (piece: Piece, before: Piece, reach: number) =>
  Math.abs(piece.left - before.right) < reach * before.size;

interface Stack {
  parts: Piece[];
  upper: Piece;
  lower: Piece;
  /** A piece of the line that it is set in. */
  line: Piece;
}

/** A raised numerator, a slash and a lowered denominator. */
function slantedFraction(upper: Piece, near: Piece[]): Stack | undefined {
  const slash = near.find(
    (piece) => /^[/⁄]$/.test(piece.text) && isSmaller(upper, piece) && follows(piece, upper, 0.4),
  );
  if (!slash || !isDigits(upper) || slash.baseline - upper.baseline < 0.14 * slash.size) return;
  const lower = near.find(
    (piece) =>
      isDigits(piece) && isSmaller(piece, slash) && follows(piece, slash, 0.3) && piece.baseline > slash.baseline - 0.5,
  );
  return lower && { parts: [upper, slash, lower], upper, lower, line: slash };
}

/** The two deviations of a size, or a fraction with its bar. */
function pairAfterNumber(upper: Piece, near: Piece[], rules: Rules): Stack | undefined {
  const line = near.find(
    (piece) =>
      isSmaller(upper, piece) &&
      follows(upper, piece, 0.9) &&
      piece.baseline > upper.baseline + 0.1 * piece.size &&
      piece.baseline < upper.baseline + piece.size,
  );
  if (!line) return;
  const lower = near.find((piece) => {
    const drop = piece.baseline - upper.baseline;
    const isNext = overlapX(piece, upper) > -0.1 * piece.size && piece.left > line.right - 1;
    return (
      isNext &&
      isSmaller(piece, line) &&
      drop > 0.6 * piece.size &&
      drop < 1.6 * piece.size &&
      piece.baseline < line.baseline + 0.6 * line.size
    );
  });
  if (!lower) return;
  const between = {
    left: middleX(upper),
    right: middleX(upper),
    top: upper.baseline,
    bottom: lower.baseline - 0.5 * lower.size,
  };
  const isFraction = isDigits(upper) && isDigits(lower) && rules.touching(between).some(isLevel);
  return isFraction || (isDeviation(upper) && isDeviation(lower))
    ? { parts: [upper, lower], upper, lower, line }
    : undefined;
}

/** Makes one word of each: `1/2`, `+0.030/-0.010`. */
export function withStacksJoined(pieces: Piece[], index: BoxIndex<Piece>, rules: Rules): Piece[] {
  const taken = new Set<Piece>();
  const joined: Piece[] = [];
  for (const piece of pieces.filter((piece) => isDigits(piece) || isDeviation(piece))) {
    const near = index.touching(grown(piece, 1.2 * piece.size)).filter((other) => other !== piece && !taken.has(other));
    const stack = taken.has(piece) ? undefined : (slantedFraction(piece, near) ?? pairAfterNumber(piece, near, rules));
    if (!stack) continue;
    for (const part of stack.parts) taken.add(part);
    const { left, right } = boxAround(stack.parts);
    const { top, bottom, baseline, size } = stack.line;
    joined.push({
      ...piece,
      text: `${stack.upper.text}/${stack.lower.text}`,
      left,
      right,
      top,
      bottom,
      baseline,
      size,
      isStack: true,
    });
  }
  return joined.length === 0 ? pieces : [...pieces.filter((piece) => !taken.has(piece)), ...joined];
}
