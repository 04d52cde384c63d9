// Tells a place in a table from any other, before the page is laid out.
import type { Box } from "../extraction/words.js";
import { grown, heightOf, holdsMiddle, middleX, middleY, widthOf } from "./boxes.js";

/** In letters. */
const TALLEST_CELL = 10;
const FARTHEST_HEADER = 90;
const NEXT_ROW = 5;

const spansX = (box: Box, x: number) => box.left <= x && x <= box.right;
const spansY = (box: Box, y: number) => box.top <= y && y <= box.bottom;

function ruledCellAround(ink: Box, rules: Box[], letter: number): Box | undefined {
  const [x, y] = [middleX(ink), middleY(ink)];
  const level = rules.filter((rule) => widthOf(rule) > heightOf(rule) && spansX(rule, x)).map(middleY);
  const upright = rules.filter((rule) => widthOf(rule) < heightOf(rule) && spansY(rule, y)).map(middleX);
  const cell = {
    left: Math.max(...upright.filter((side) => side < x)),
    right: Math.min(...upright.filter((side) => side > x)),
    top: Math.max(...level.filter((side) => side < y)),
    bottom: Math.min(...level.filter((side) => side > y)),
  };
  return Number.isFinite(widthOf(cell)) && heightOf(cell) < TALLEST_CELL * letter ? cell : undefined;
}

/** If the ink is in a ruled cell with no text, and with a label beside it and text in its column: the cell and its label. */
export function ruledPlaceOf(ink: Box, phrases: Box[], rules: Box[], letter: number) {
  const cell = ruledCellAround(ink, rules, letter);
  if (!cell || phrases.some((phrase) => holdsMiddle(cell, phrase))) return undefined;
  const isRuled = (phrase: Box) => ruledCellAround(phrase, rules, letter) !== undefined;
  const label = phrases.find((phrase) => spansY(cell, middleY(phrase)) && isRuled(phrase));
  const hasColumn = phrases.some((phrase) => spansX(cell, middleX(phrase)) && isRuled(phrase));
  const hasHeader = phrases.some((phrase) => phrase.top < cell.top && spansX(cell, middleX(phrase)));
  return label && (hasHeader || hasColumn) ? { cell, label } : undefined;
}

/** With no rules, the ink is the fourth corner of a rectangle: its label, its header, and the header of its label. */
export function unruledPlaceOf(ink: Box, phrases: Box[], letter: number) {
  const cell = grown(ink, 1.5 * letter, 0.6 * letter);
  const sharesColumn = (a: Box, b: Box) => a.left < b.right + letter && b.left < a.right + letter;
  if (phrases.some((phrase) => sharesColumn(phrase, ink) && spansY(phrase, middleY(ink)))) return undefined;
  // A header or a label may itself be one letter. A dot or a dash there is only a bullet.
  const mayHead = heightOf(ink) > 0.6 * letter;
  const isOtherRow = (phrase: Box) =>
    (phrase.bottom < ink.top || (mayHead && phrase.top > ink.bottom)) &&
    Math.abs(phrase.top - ink.top) < (phrase.top < ink.top ? FARTHEST_HEADER : NEXT_ROW) * letter;
  const others = phrases.filter(isOtherRow);
  const headers = others.filter((phrase) => sharesColumn(phrase, ink));
  const isHeaded = (label: Box) =>
    others.some(
      (corner) =>
        sharesColumn(corner, label) &&
        headers.some((header) => !sharesColumn(header, corner) && spansY(corner, middleY(header))),
    );
  const label = phrases.find(
    (phrase) => (mayHead || phrase.right < ink.left) && spansY(phrase, middleY(ink)) && isHeaded(phrase),
  );
  return label && { cell, label };
}
