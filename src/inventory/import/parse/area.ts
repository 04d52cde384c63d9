import { listed } from "../../../core/lists.js";
import { quote } from "../../../core/text.js";
import { isNumberField, type Reading } from "../../sheets/fields.js";
import {
  type Area,
  countFilled,
  type Grid,
  isFilled,
  isNumeric,
  type Layout,
  letterOf,
  textOf,
} from "../../sheets/grid.js";
import { BadFile } from "../../sheets/problems.js";
import { indexLettered } from "./asked-columns.js";
import { isOwnExport } from "./exports.js";
import { joinGroupHeaders, joinUnitsRow, scaleWarnings } from "./header-rows.js";
import { Locator } from "./locating.js";
import { joinHeaderRows } from "./merged-cells.js";

/** All that is under a row. */
export function areaUnder(grid: Grid, top: number): Area {
  const right = grid.reduce((widest, { length }) => Math.max(widest, length), 0) - 1;
  return { top, left: 0, bottom: grid.length - 1, right };
}

const firstFilledRow = (grid: Grid) => grid.findIndex((cells) => cells.some(isFilled));

/** For a table that is refused for its header, or for having none: its first row then stands for one. */
export const likelyAreaOf = (grid: Grid, reading: Reading) =>
  areaUnder(grid, new Locator(reading).headerRow(grid) ?? firstFilledRow(grid));

/** With no usual header, columns can still be mapped by their letters. */
function areaByLetters(grid: Grid, { map }: Reading, warnings: string[]): Area {
  const first = firstFilledRow(grid);
  const cells = grid[first] ?? [];
  if (map.length === 0) {
    const shown = cells.flatMap((cell, column) => (isFilled(cell) ? `${letterOf(column)} ${quote(textOf(cell))}` : []));
    throw new BadFile(
      "WHICH_COLUMN",
      `no header row was recognised. Row ${first + 1} has ${listed(shown)}. Add a header, or name the columns with \`map\`, as in A=name and B=quantity`,
    );
  }
  // Words above a column of numbers are a header, though not a usual one.
  const hasHeader = map.some(([letter, field]) => {
    const cell = cells[indexLettered(letter) ?? -1];
    return isNumberField(field) && isFilled(cell) && !/\d/.test(textOf(cell));
  });
  if (!hasHeader)
    warnings.push(`No header was recognised, so row ${first + 1} is read as data. \`range\` can leave it out.`);
  return areaUnder(grid, hasHeader ? first : first - 1);
}

function hasDataAbove(grid: Grid, { top }: Area): boolean {
  const above = grid.slice(0, Math.max(top, 0));
  return above.some((cells) => cells.some(isNumeric) && countFilled(cells) > 1);
}

/** Where the table is. Its `top` is the header's row, or the one above the data where there is no header. */
export function areaOf(grid: Grid, layout: Layout, reading: Reading, warnings: string[]): Area & { isExport: boolean } {
  const locator = new Locator(reading);
  const found = locator.headerRow(grid);
  if (found === undefined) return { ...areaByLetters(grid, reading, warnings), isExport: false };
  const header = grid[found] ?? [];
  if (isOwnExport(header, reading.as)) return { ...areaUnder(grid, found), isExport: true };
  const top = joinHeaderRows(grid, layout, found);
  joinGroupHeaders(grid, top);
  const { area, others } = locator.locate(grid, top);
  if (joinUnitsRow(grid, area)) warnings.push(`Row ${top + 2} is read as the units of the columns above it.`);
  warnings.push(...grid.slice(0, top).flatMap(scaleWarnings));
  if (others.length > 0) warnings.push(`Other tables are left out: ${listed(others)}. \`range\` imports one.`);
  if (hasDataAbove(grid, area))
    warnings.push(`The header is on row ${area.top + 1}, and what is above it is left out.`);
  return { ...area, isExport: false };
}
