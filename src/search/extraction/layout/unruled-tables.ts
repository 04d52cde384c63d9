import type { Box } from "../words.js";
import { bandFrom, gapBetween, isRow, MOST_COLUMNS, type SplitLine } from "./bands.js";
import { boxAround, overlapX, widthOf } from "./boxes.js";
import { hasAlignedCells, readsAsLines } from "./false-tables.js";
import { placedOverGroups } from "./group-headings.js";
import { UNSURE_HEADINGS, withHeadingsPaired } from "./heading-pairs.js";
import { isTable, type Line, lineOf, phrasesOf, rulesBetween } from "./lines.js";
import { hasValueAcrossColumns, UNSURE_SPAN } from "./merged-columns.js";
import { rowsWithMerged } from "./merged-rows.js";
import { paragraphsOf } from "./paragraphs.js";
import { pipeTable } from "./pipe-table.js";
import { rowsOf, type TableLine } from "./rows.js";
import { median, runsOf } from "./series.js";
import type { Sheet } from "./sheet.js";
import { columnsOf, columnsUnder, cutAtColumns, placed, withIcons } from "./table-columns.js";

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

/** A heading with none under it may stand halfway between the two rows of a header. The first goes with the upper. */
function withCornerRaised(band: SplitLine[]): SplitLine[] {
  const [upper, middle, lower, ...body] = band;
  if (!upper || !middle || !lower) return band;
  const corner = middle.phrases.filter(({ right }) => right <= Math.min(upper.left, lower.left));
  const others = middle.phrases.slice(corner.length);
  const isHalfway = lower.top - upper.bottom < 1.5 * middle.size;
  const standsClear = (phrase: Box) =>
    [...upper.phrases, ...lower.phrases].every((other) => overlapX(other, phrase) < 0);
  // Headings that merely wrap have as many phrases on both lines.
  const subdivides = lower.phrases.length > upper.phrases.length;
  if (others.length > 0 && !(isHalfway && subdivides && others.every(standsClear))) return band;
  const raised = [
    { ...upper, phrases: [...corner, ...upper.phrases] },
    { ...lower, phrases: [...lower.phrases, ...others].sort((a, b) => a.left - b.left) },
    ...body,
  ];
  return hasGroupHeadings(raised) ? raised : band;
}

function groupRow(upper: SplitLine, header: SplitLine, lower: TableLine["cells"], columns: Box[], { rules }: Sheet) {
  const underlines = rulesBetween(upper, header, rules);
  const startsHeading = (word: Box) => header.phrases.some(({ left }) => Math.abs(left - word.left) < 0.3);
  const headings = upper.phrases.flatMap(({ words }) => runsOf(words, startsHeading).map(lineOf));
  return rowsOf([{ ...upper, cells: placedOverGroups(headings, columns, underlines, lower) }], rules);
}

function tableOf(candidates: SplitLine[], sheet: Sheet): string | undefined {
  const band = withCornerRaised(candidates.filter(({ text }) => !/^[-=_+ ]{8,300}$/.test(text)));
  if (!hasAlignedCells(band) || readsAsLines(band)) return;
  const isGrouped = hasGroupHeadings(band);
  const [upper] = band;
  const [header, ...body] = band.slice(isGrouped ? 1 : 0);
  if (!upper || !header) return;
  const rows = [header, ...body].filter(isRow).map(({ phrases }) => phrases);
  const found = columnsOf(rows);
  const headings = isGrouped ? [...upper.phrases.slice(0, 1), ...header.phrases] : header.phrases;
  const { columns, isSure } = withHeadingsPaired(found, headings, rows.slice(1).flat(), sheet);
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
    (line): TableLine => ({ ...line, cells: withIcons(placed(line.phrases, columns), line, columns, sheet.icons) }),
  );
  const cells = rowsWithMerged(lines, sheet);
  if (cells.length < 2) return;
  if (hasValueAcrossColumns(lines)) sheet.doubts.add(UNSURE_SPAN);
  if (!isSure) sheet.doubts.add(UNSURE_HEADINGS);
  const groups = isGrouped ? groupRow(upper, header, lines[0]?.cells ?? [], columns, sheet) : [];
  const table = pipeTable([...groups, ...cells]);
  sheet.columns.set(table, columns);
  return table;
}

/** A heading alone over a group of columns, or the first line of a heading that wraps. */
function belongsAbove(line: SplitLine, [first, ...rest]: SplitLine[]): boolean {
  if (!first || isTable(line) || isRow(line) || gapBetween(line, first) > 1.2) return false;
  // The second row of a header may have nothing in the first column.
  const [labels = first] = rest
    .filter(isRow)
    .slice(0, 2)
    .flatMap(({ phrases }) => phrases[0] ?? [])
    .sort((a, b) => a.left - b.left);
  const box = boxAround([first, ...rest]);
  const isTitle = line.size > 1.1 * median(rest.map(({ size }) => size)) || /^(?:Tab|Fig)/.test(line.text);
  return !isTitle && line.left > labels.right && overlapX(line, box) > 0.8 * widthOf(line);
}

/** The paragraphs and the tables of a single column of text. */
export function blocksOfColumn(column: Line[], sheet: Sheet): string[] {
  const lines = column.map((line): SplitLine => ({ ...line, phrases: phrasesOf(line, sheet.rules) }));
  const blocks: string[] = [];
  let plain: SplitLine[] = [];
  let retries = 0;
  for (let index = 0; index < lines.length; ) {
    const band = isRow(lines[index]) ? bandFrom(lines, index) : lines.slice(index, index + 1);
    const above = plain.at(-1);
    const headed = band.length > 1 && above && belongsAbove(above, band) ? tableOf([above, ...band], sheet) : undefined;
    const table = headed ?? (band.length > 1 ? tableOf(band, sheet) : undefined);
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
