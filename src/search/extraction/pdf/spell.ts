import { BoxIndex } from "../layout/box-index.js";
import type { Rules } from "../layout/lines.js";
import { runsOf } from "../layout/series.js";
import type { Word } from "../words.js";
import type { Glyph } from "./glyphs.js";
import { closeLetterSpacing } from "./letter-spacing.js";
import { isRuledBetween, isSpaced, type Piece, piecesOf } from "./pieces.js";
import { footnoteMark, withSubscript, withSuperscript } from "./scripts.js";
import { withStacksJoined } from "./stacks.js";

type Height = "level" | "raised" | "lowered";

function heightBeside(base: Piece, piece: Piece): Height | undefined {
  const rise = (base.baseline - piece.baseline) / base.size;
  const isSmaller = piece.size < 0.92 * base.size;
  if (rise > (isSmaller ? 0.14 : 0.24)) return rise < 0.75 && piece.size < 1.05 * base.size ? "raised" : undefined;
  if (rise < (isSmaller ? -0.07 : -0.14)) return rise > -0.55 && piece.size < 1.05 * base.size ? "lowered" : undefined;
  return "level";
}

/** Whether `piece` goes on with the word that starts with `base` and so far ends with `last`. */
function continues(base: Piece, last: Piece, piece: Piece, rules: Rules): boolean {
  const height = heightBeside(base, piece);
  const gap = (piece.left - last.right) / base.size;
  if (!height || gap < -0.35 || piece.left <= last.left || isRuledBetween(last.last, piece.first, rules)) return false;
  if (piece.isStack) return false;
  if (height !== "level") {
    // After a full stop and a space, a raised mark opens the next note.
    if (last.text.endsWith(".") && gap > 0.2) return false;
    const isSmaller = piece.size < 0.92 * base.size;
    return gap < (isSmaller && height === "raised" && piece.text.length <= 4 ? 0.45 : 0.15);
  }
  if (piece.first.isStruck !== last.last.isStruck) return false;
  const [before, after] = [last.last.setting, piece.first.setting];
  if (piece.order === last.order + 1 && after.object.order >= before.object.order)
    return gap > -0.3 && !isSpaced(last.last, piece.first);
  // Digits that were drawn out of turn are two numbers, unless one was typed over a part of the other.
  const areTwoNumbers = /\d$/.test(last.text) && /^\d/.test(piece.text) && !before.isOverlaid && !after.isOverlaid;
  return gap < 0.1 && gap > -0.15 && !areTwoNumbers;
}

/** By position, since a producer may draw an exponent, or a letter in another font, long after the rest. */
function chainsOf(pieces: Piece[], index: BoxIndex<Piece>, rules: Rules): [Piece, ...Piece[]][] {
  const free = new Set(pieces);
  const chains: [Piece, ...Piece[]][] = [];
  for (const base of pieces.toSorted((a, b) => a.left - b.left)) {
    if (!free.delete(base)) continue;
    const chain: [Piece, ...Piece[]] = [base];
    for (let last: Piece | undefined = base; last; ) {
      const end: Piece = last;
      const edge = { left: end.right, right: end.right + 0.45 * base.size, top: base.top, bottom: base.bottom };
      const next = index.touching(edge).filter((piece) => free.has(piece) && continues(base, end, piece, rules));
      [last] = next.sort((a, b) => a.left - b.left);
      if (last && free.delete(last)) chain.push(last);
    }
    chains.push(chain);
  }
  return chains;
}

/** The text that follows a raised mark, when the mark has no word of its own to its left. */
function textAfterMark(mark: Piece, index: BoxIndex<Piece>): Piece | undefined {
  if (mark.text.length > 3 || !/^\(?[\da-z]/.test(mark.text)) return;
  const edge = { left: mark.right, right: mark.right + mark.size, top: mark.top, bottom: mark.bottom };
  return index
    .touching(edge)
    .find((text) => text.left > mark.left && mark.size < 0.92 * text.size && heightBeside(text, mark) === "raised");
}

function spelled(chain: [Piece, ...Piece[]], footnotes: Set<string>): string {
  const [base] = chain;
  if (chain.length === 1) return base.text;
  let text = "";
  let before: Height | undefined;
  for (const run of runsOf(chain, (piece, previous) => heightBeside(base, piece) !== heightBeside(base, previous))) {
    const part = run.map((piece) => piece.text).join("");
    const height = heightBeside(base, run[0]);
    if (height === "raised") text = withSuperscript(text, part, footnotes);
    else if (height === "lowered") text = withSubscript(text, part);
    else {
      const wouldGlue = before === "raised" ? !text.endsWith("°") : text.includes("_") || /^\d/.test(part);
      text += before && wouldGlue && /^[\p{L}\d]/u.test(part) ? ` ${part}` : part;
    }
    before = height;
  }
  return text;
}

/** A space left as a gap in the middle of one string, as TeX leaves them all. */
const isGuessedInString = ({ first, order, size }: Piece, _: number, pieces: Piece[]) => {
  const before = pieces[order - 1]?.last;
  return (
    first.spaceBefore !== "typed" &&
    before?.setting === first.setting &&
    Math.abs(first.left - before.right - 0.3 * size) < 0.1 * size
  );
};

/** Makes words of characters that share an angle. */
export function wordsOf(glyphs: Glyph[], rules: Rules): Word[] {
  closeLetterSpacing(glyphs);
  const pieces = piecesOf(glyphs, rules);
  const drawn = new BoxIndex(pieces);
  const joined = withStacksJoined(pieces, drawn, rules);
  const index = joined === pieces ? drawn : new BoxIndex(joined);
  const chains = chainsOf(joined, index, rules);
  const notes = new Map(chains.map(([base, next]) => [base, next ? undefined : textAfterMark(base, index)]));
  const footnotes = new Set([...notes].flatMap(([mark, note]) => (note ? mark.text : [])));
  const typed = pieces.filter(({ first }) => first.spaceBefore === "typed");
  const typesSpaces = typed.length > 4 * pieces.filter(isGuessedInString).length;
  return chains.map((chain) => {
    const [base] = chain;
    const note = notes.get(base);
    const text = note ? footnoteMark(base.text) : spelled(chain, footnotes);
    const { top, bottom } = note ?? base;
    const word: Word = {
      text: base.first.isStruck ? `~~${text}~~` : text,
      left: base.left,
      top,
      right: (chain.at(-1) ?? base).right,
      bottom,
    };
    if (!note && !base.isStack && isPlacedApart(base, pieces[base.order - 1], typesSpaces)) word.apart = true;
    return word;
  });
}

/** Where a file types its spaces, a word that has none before it was put there on its own, as a cell is. */
function isPlacedApart(piece: Piece, before: Piece | undefined, typesSpaces: boolean): boolean {
  if (!before || piece.first.spaceBefore === "typed" || before.last.isStruck !== piece.first.isStruck) return false;
  if (Math.abs(before.baseline - piece.baseline) > 0.1 * piece.size) return false;
  const overlaps = piece.left > before.left && piece.left < before.right - 0.3 * piece.size;
  if (before.last.setting.isOverlaid || piece.first.setting.isOverlaid) return false;
  return before.last.setting !== piece.first.setting && (typesSpaces || overlaps);
}
