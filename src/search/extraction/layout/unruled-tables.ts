import type { Box } from "../words.js";
import type { BoxIndex } from "./box-index.js";
import { boxAround, middleX, overlapX, widthOf } from "./boxes.js";
import { gapsOf, isTable, type Line, lineOf, phrasesOf, type Rules, rulesBetween } from "./lines.js";
import { paragraphsOf } from "./paragraphs.js";
import { pipeTable } from "./pipe-table.js";
import { rowsOf, type TableLine } from "./rows.js";
import { betweenNeighbours, median, runsOf, shareOf } from "./series.js";
import {
  columnsOf,
  columnsUnder,
  cutAtColumns,
  placed,
  placedOverGroups,
  withHeadingsJoined,
  withIcons,
} from "./table-columns.js";
import { hasLeader, isBullet, isListMarker, isSectionNumber, isValue } from "./wording.js";

const MOST_COLUMNS = 60;

interface SplitLine extends Line {
  phrases: Line[];
}

const isRow = (line?: SplitLine) => !!line && line.phrases.length > 1 && line.phrases.length <= MOST_COLUMNS;
const isListItem = ({ phrases: [marker, text, ...rest] }: SplitLine) =>
  !!marker &&
  !!text &&
  rest.length === 0 &&
  isListMarker(marker.text) &&
  text.left - marker.right < 2 * text.size &&
  !isValue(text.text);
const gapBetween = (above: Line, below: Line) => (below.top - above.bottom) / Math.min(above.size, below.size);

/** Justified lines end together too: so running words count only when they begin together. */
function linesUp(phrase: Line, other: Box, slack: number): boolean {
  if (Math.abs(phrase.left - other.left) <= slack) return true;
  const isRunning = phrase.words.length > 4 || /^\p{Ll}{4}/u.test(phrase.text);
  return (
    Math.abs(middleX(phrase) - middleX(other)) <= slack || (!isRunning && Math.abs(phrase.right - other.right) <= slack)
  );
}

/** The lines from `start` that can belong to one table. */
function bandFrom(lines: SplitLine[], start: number): SplitLine[] {
  const band = lines.slice(start, start + 1);
  let [widest] = band;
  let widestGap = 0;
  for (let index = start + 1; widest; index++) {
    const [above, line, below] = [lines[index - 1], lines[index], lines[index + 1]];
    if (!above || !line || isTable(line) || line.size > 1.3 * Math.max(above.size, widest.size)) break;
    const gap = gapBetween(above, line);
    const hasRowGap = band.length > 3 || band.filter(isRow).length > 2;
    if (gap > (hasRowGap ? Math.max(widestGap + 0.8, 1.3) : 3)) break;
    if (isListItem(line) && widest.phrases.length > 2) break;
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
  const isHeader = !!first && (isAligned(first, 0) || gapsOf(first.phrases).some((gap) => gap > 0.75 * first.size));
  return rows.length > 1 && isHeader && (isHeadedRow || shareOf(rows, isAligned) >= 0.5);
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

/** The heading of the first column may stand halfway between the two rows of a header: it goes with the upper. */
function withCornerRaised(band: SplitLine[]): SplitLine[] {
  const [upper, corner, lower, ...body] = band;
  if (!upper || !corner || !lower || corner.right > Math.min(upper.left, lower.left)) return band;
  const raised = [{ ...upper, phrases: [...corner.phrases, ...upper.phrases] }, lower, ...body];
  return hasGroupHeadings(raised) ? raised : band;
}

function tableOf(candidates: SplitLine[], rules: Rules, icons: BoxIndex<Box>): string | undefined {
  const band = withCornerRaised(candidates.filter(({ text }) => !/^[-=_+ ]{8,300}$/.test(text)));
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
  const spanning = phrases.filter((phrase) => columnsUnder(phrase, columns).length > 1);
  if (isScattered || spanning.length > 0.15 * phrases.length || spanning.length > 0.4 * cut.length) return;
  const lines = cut.map(
    (line): TableLine => ({ ...line, cells: withIcons(placed(line.phrases, columns), line, columns, icons) }),
  );
  const cells = rowsOf(lines, rules);
  if (cells.length < 2) return;
  if (!isGrouped) return pipeTable(cells);
  const underlines = rulesBetween(upper, header, rules);
  const startsHeading = (word: Box) => header.phrases.some(({ left }) => Math.abs(left - word.left) < 0.3);
  const upperHeadings = upper.phrases.flatMap(({ words }) => runsOf(words, startsHeading).map(lineOf));
  const groups = placedOverGroups(upperHeadings, columns, underlines, lines[0]?.cells ?? []);
  return pipeTable([...rowsOf([{ ...upper, cells: groups }], rules), ...cells]);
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
export function blocksOfColumn(column: Line[], rules: Rules, icons: BoxIndex<Box>): string[] {
  const lines = column.map((line): SplitLine => ({ ...line, phrases: phrasesOf(line, rules) }));
  const blocks: string[] = [];
  let plain: SplitLine[] = [];
  let retries = 0;
  for (let index = 0; index < lines.length; ) {
    const band = isRow(lines[index]) ? bandFrom(lines, index) : lines.slice(index, index + 1);
    const above = plain.at(-1);
    const headed =
      band.length > 1 && above && belongsAbove(above, band) ? tableOf([above, ...band], rules, icons) : undefined;
    const table = headed ?? (band.length > 1 ? tableOf(band, rules, icons) : undefined);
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
