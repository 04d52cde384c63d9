import type { Box } from "../words.js";
import { boxAround, middleX, overlapX, widthOf } from "./boxes.js";
import { isTable, type Line, phrasesOf, type Rules, rulesBetween } from "./lines.js";
import { paragraphsOf } from "./paragraphs.js";
import { pipeTable } from "./pipe-table.js";
import { rowsOf, type TableLine } from "./rows.js";
import { betweenNeighbours, median, shareOf } from "./series.js";
import {
  columnsOf,
  columnsUnder,
  cutAtColumns,
  placed,
  placedOverGroups,
  withHeadingsJoined,
} from "./table-columns.js";
import { hasLeader, isBullet, isListMarker, isSectionNumber, isValue } from "./wording.js";

const MOST_COLUMNS = 60;

interface SplitLine extends Line {
  phrases: Line[];
}

const isRow = (line?: SplitLine) => !!line && line.phrases.length > 1 && line.phrases.length <= MOST_COLUMNS;
const gapBetween = (above: Line, below: Line) => (below.top - above.bottom) / Math.min(above.size, below.size);

const linesUp = (a: Box, b: Box, slack: number) =>
  Math.min(Math.abs(a.left - b.left), Math.abs(a.right - b.right), Math.abs(middleX(a) - middleX(b))) <= slack;

/** The lines from `start` that can belong to one table. */
function bandFrom(lines: SplitLine[], start: number): SplitLine[] {
  const band = lines.slice(start, start + 1);
  let [widest] = band;
  let widestGap = 0;
  for (let index = start + 1; widest; index++) {
    const [above, line, below] = [lines[index - 1], lines[index], lines[index + 1]];
    if (!above || !line || isTable(line) || line.size > 1.3 * Math.max(above.size, widest.size)) break;
    const gap = gapBetween(above, line);
    const hasRowGap = band.length > 2;
    if (gap > (hasRowGap ? Math.max(widestGap + 0.8, 1.3) : 3)) break;
    if (
      isRow(line) &&
      band.length > 1 &&
      isListMarker(line.phrases[0]?.text ?? "") &&
      line.phrases.length === 2 &&
      widest.phrases.length > 2 &&
      line.left < widest.left + line.size * 3
    )
      break;
    if (!isRow(line)) {
      const crossed = columnsUnder(line, widest.phrases);
      const isInColumn = crossed.length < 2 || cutAtColumns(line, widest.phrases).length === crossed.length;
      const isNear = gap <= Math.max(widestGap + 0.3, 0.6) || band.length === 1;
      const isSentence = /[.:]$|^(?:Tab|Fig)/.test(line.text);
      const labelsNextRows = isRow(above) && isRow(below) && !isSentence && line.words.length < 8;
      if (!isNear || !(isInColumn || labelsNextRows)) break;
    } else if (line.phrases.length > widest.phrases.length) widest = line;
    widestGap = Math.max(widestGap, gap);
    band.push(line);
  }
  // What hangs under the first column, further off than the rest of a cell would, is the text after the table.
  for (let last = band.at(-1), above = band.at(-2); last && above && !isRow(last); last = above, above = band.at(-2)) {
    const isFirstColumn = last.left < (widest?.phrases[0]?.right ?? 0);
    if (!isFirstColumn || !/^\p{Lu}/u.test(last.text) || !(/[.:]$/.test(last.text) || !isRow(above))) break;
    band.pop();
  }
  return band;
}

/** A list, a table of contents or the labels of a form: they line up, but read best as lines. */
function readsAsLines(band: SplitLine[]): boolean {
  const rows = band.filter(isRow);
  const texts = rows.map(({ phrases }) => phrases.map(({ text }) => text));
  const isItem = ([marker = "", text = "", ...rest]: string[]) =>
    rest.length === 0 ? isListMarker(marker) || (isSectionNumber(marker) && /^\p{L}{2}/u.test(text)) : isBullet(marker);
  const pages = texts.map((row) => Number(row.at(-1)));
  const isContents =
    rows.length > 2 &&
    texts.every((row) => row.length === 2 || (row.length === 3 && isSectionNumber(row[0] ?? ""))) &&
    texts.every((row) => /\p{L}{3}/u.test(row.at(-2) ?? "")) &&
    pages.every(Number.isInteger) &&
    betweenNeighbours(pages, (before, after) => after >= before).every(Boolean);
  return (
    isContents ||
    texts.every(isItem) ||
    shareOf(rows, ({ text }) => hasLeader(text)) > 0.5 ||
    texts.every(([label]) => label?.endsWith(":"))
  );
}

function hasAlignedCells(band: SplitLine[]): boolean {
  const rows = band.filter(isRow);
  const isAligned = (row: SplitLine, index: number) => {
    const others = [...rows.slice(Math.max(0, index - 8), index), ...rows.slice(index + 1, index + 9)];
    const cells = others.flatMap(({ phrases }) => phrases);
    const slack = rows.length > 2 ? 0.4 * row.size : 0.25 * row.size;
    return shareOf(row.phrases.slice(1), (phrase) => cells.some((cell) => linesUp(phrase, cell, slack))) >= 0.5;
  };
  const [first, second] = rows;
  const isHeadedRow =
    rows.length === 2 &&
    first?.phrases.length === second?.phrases.length &&
    !!second?.phrases.slice(1).every(({ text }) => isValue(text));
  return rows.length > 1 && (isHeadedRow || shareOf(rows, isAligned) >= 0.5);
}

/** Whether the first line has headings over groups of those of the second. */
function hasGroupHeadings([upper, lower, ...body]: SplitLine[]): boolean {
  if (!upper || !lower || !isRow(lower) || body.length === 0) return false;
  const beyondLabels = (body.find(isRow)?.phrases[0] ?? lower).right;
  const headings = lower.phrases.filter(({ left }) => left > beyondLabels);
  const groups = upper.phrases.filter(({ right }) => right > beyondLabels && right > (headings[0]?.left ?? 0));
  const hasLabels = headings.length < lower.phrases.length && groups.length < upper.phrases.length;
  const hasValues = headings.some(({ text }) => /^\d|^[xX]$/.test(text));
  return groups.length > 0 && headings.length > groups.length && !(hasLabels && hasValues);
}

function tableOf(band: SplitLine[], rules: Rules): string | undefined {
  if (!hasAlignedCells(band) || readsAsLines(band)) return;
  const isGrouped = hasGroupHeadings(band);
  const [upper] = band;
  const [header, ...body] = band.slice(isGrouped ? 1 : 0);
  if (!upper || !header) return;
  const rows = [header, ...body].filter(isRow).map(({ phrases }) => phrases);
  const found = columnsOf(rows);
  const headings = isGrouped ? [...upper.phrases.slice(0, 1), ...header.phrases] : header.phrases;
  const columns = withHeadingsJoined(found, headings, rows.slice(1).flat());
  if (columns.length < 2 || columns.length > MOST_COLUMNS) return;
  const cut = [header, ...body].map((line) => ({
    ...line,
    phrases: line.phrases.flatMap((phrase) => cutAtColumns(phrase, columns)),
  }));
  const phrases = cut.flatMap((line) => line.phrases);
  const isScattered = rows.length > 3 && columns.length > 2 * Math.max(...rows.map((row) => row.length));
  if (isScattered || shareOf(phrases, (phrase) => columnsUnder(phrase, columns).length > 1) > 0.25) return;
  const lines = cut.map((line): TableLine => ({ ...line, cells: placed(line.phrases, columns) }));
  if (!isGrouped) return pipeTable(rowsOf(lines, rules));
  const groups = { ...upper, cells: placedOverGroups(upper.phrases, columns, rulesBetween(upper, header, rules)) };
  return pipeTable([...rowsOf([groups], rules), ...rowsOf(lines, rules)]);
}

/** A heading alone over a group of columns, or the first line of a heading that wraps. */
function belongsAbove(line: SplitLine, [first, ...rest]: SplitLine[]): boolean {
  if (!first || isTable(line) || isRow(line) || gapBetween(line, first) > 1.2) return false;
  const labels = rest.find(isRow)?.phrases[0] ?? first;
  const box = boxAround([first, ...rest]);
  const isTitle = line.size > 1.1 * median(rest.map(({ size }) => size)) || /^(?:Tab|Fig)/.test(line.text);
  return !isTitle && line.left > labels.right && overlapX(line, box) > 0.8 * widthOf(line);
}

/** The paragraphs and the tables of a single column of text. */
export function blocksOfColumn(column: Line[], rules: Rules): string[] {
  const lines = column.map((line): SplitLine => ({ ...line, phrases: phrasesOf(line, rules) }));
  const blocks: string[] = [];
  let plain: SplitLine[] = [];
  let retries = 0;
  for (let index = 0; index < lines.length; ) {
    const band = isRow(lines[index]) ? bandFrom(lines, index) : lines.slice(index, index + 1);
    const above = plain.at(-1);
    const headed = band.length > 1 && above && belongsAbove(above, band) ? tableOf([above, ...band], rules) : undefined;
    const table = headed ?? (band.length > 1 ? tableOf(band, rules) : undefined);
    if (table) {
      blocks.push(...paragraphsOf(headed ? plain.slice(0, -1) : plain), table);
      plain = [];
    }
    // A line that only looks like a row may stand just above a real table.
    const isRetried: boolean = !table && band.length > 2 && retries < 2 && !readsAsLines(band);
    retries = isRetried ? retries + 1 : 0;
    if (!table) plain.push(...(isRetried ? band.slice(0, 1) : band));
    index += isRetried ? 1 : band.length;
  }
  return [...blocks, ...paragraphsOf(plain)];
}
