import type { Box } from "../words.js";
import type { BoxIndex } from "./box-index.js";
import { boxAround, holdsMiddle, overlapX, widthOf } from "./boxes.js";
import { type Line, lineOf } from "./lines.js";
import { runsOf } from "./series.js";
import type { Icon } from "./sheet.js";
import { DRAWN_MARK } from "./wording.js";

/** More stacks of phrases than this are the labels of a drawing, and not the columns of a table. */
const MOST_STACKS = 100;

export const columnsUnder = (phrase: Box, columns: Box[]) =>
  columns.flatMap((column, index) => (overlapX(column, phrase) > 0 ? index : []));

export function nearestColumn(phrase: Box, columns: Box[]): number {
  const overlaps = columns.map((column) => overlapX(column, phrase));
  return overlaps.indexOf(Math.max(...overlaps));
}

/** The narrowest phrases come first, so that one that spans two columns finds them there and does not join them. */
export function columnsOf(rows: Line[][]): Box[] {
  const columns: { box: Box; rows: Set<number> }[] = [];
  const phrases = rows.flatMap((row, index) => row.map((phrase) => ({ phrase, row: index })));
  for (const { phrase, row } of phrases.sort((a, b) => widthOf(a.phrase) - widthOf(b.phrase))) {
    if (columns.length > MOST_STACKS) return [];
    const met = columns.filter(({ box }) => overlapX(box, phrase) > 0);
    const shared = new Set(met.flatMap((column) => (met.length > 1 ? [...column.rows] : [])));
    const standSideBySide = met.length > 1 && shared.size < met.reduce((count, column) => count + column.rows.size, 0);
    if (standSideBySide) continue;
    const [column = { box: phrase, rows: new Set<number>() }, ...others] = met;
    if (met.length === 0) columns.push(column);
    for (const other of others) columns.splice(columns.indexOf(other), 1);
    column.box = boxAround([phrase, ...met.map(({ box }) => box)]);
    for (const index of [row, ...shared]) column.rows.add(index);
  }
  return columns.map(({ box }) => box).sort((a, b) => a.left - b.left);
}

/** Cells that all but touch came as one phrase: it is cut where a word lines up with a column. */
export function cutAtColumns(phrase: Line, columns: Box[]): Line[] {
  if (columnsUnder(phrase, columns).length < 2) return [phrase];
  const parts = runsOf(phrase.words, (word, before) => {
    const [from, to] = [columns[nearestColumn(before, columns)], columns[nearestColumn(word, columns)]];
    if (!from || !to || from === to) return false;
    const linesUp = Math.abs(word.left - to.left) < 1 || Math.abs(before.right - from.right) < 1;
    return word.left - before.right > 0.45 * phrase.size || (linesUp && to.left - from.right < 2 * phrase.size);
  });
  return parts.map(lineOf);
}

export function placed(phrases: Line[], columns: Box[]): (Line | undefined)[] {
  const cells: (Line | undefined)[] = columns.map(() => undefined);
  for (const phrase of phrases) {
    const under = columnsUnder(phrase, columns);
    const isLabel = phrases.length === 1 && under[0] === 0;
    const covered = under.length === 0 ? [nearestColumn(phrase, columns)] : under;
    const vacant = covered.filter((column) => !cells[column]);
    for (const column of (vacant.length > 0 ? vacant : covered).slice(
      0,
      isLabel || vacant.length === 0 ? 1 : undefined,
    )) {
      const there = cells[column];
      cells[column] = there ? lineOf([...there.words, ...phrase.words]) : phrase;
    }
  }
  return cells;
}

export function withIcons(cells: (Line | undefined)[], line: Box, columns: Box[], icons: BoxIndex<Icon>) {
  return columns.map(({ left, right }, index) => {
    const place = { left, right, top: line.top, bottom: line.bottom };
    const icon = cells[index] ? undefined : icons.touching(place).find((icon) => holdsMiddle(place, icon));
    return icon ? lineOf([{ ...place, text: icon.text ?? DRAWN_MARK }]) : cells[index];
  });
}
