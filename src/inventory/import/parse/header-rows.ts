// A header may take more than one row, and a title may say what its figures are in.
import { quote } from "../../../core/text.js";
import { type Area, type Cell, type Grid, isFilled, isNumeric, textOf } from "../../sheets/grid.js";
import { keyOf } from "./headers.js";
import { givesScale, lotInHeader, unitNamed } from "./units.js";

/** Alone, these say nothing of what their column holds. */
const QUALIFIER = /^(actuel(le)?|current|physique|reel|reserved?|ht|ttc|net|brut|unitaire|achat|vente|total)$/;
const MONEY = /^(\p{Sc}|eur|euros?|usd|chf|gbp)( ht| ttc)?$/iu;

/** As CSV keeps a merged header: "Stock", then empty cells, over "Mini", "Actuel" and "Maxi". */
export function joinGroupHeaders(grid: Grid, top: number): void {
  const [upper = [], lower = []] = [grid[top - 1], grid[top]];
  if (upper.some(isNumeric) || isFilled(upper[lower.findIndex(isFilled)])) return;
  let group = "";
  for (const [column, cell] of lower.entries()) {
    group = textOf(upper[column]) || group;
    if (group && QUALIFIER.test(keyOf(textOf(cell)))) lower[column] = `${group} ${textOf(cell)}`;
  }
}

const unbracketed = (cell: Cell) => textOf(cell).replace(/^[([]|[)\]]$/g, "");

function isUnit(cell: Cell): boolean {
  const text = unbracketed(cell);
  const [money = "", per] = text.split("/").map((part) => part.trim());
  if (text.length > 20 || isNumeric(cell)) return false;
  return Boolean(
    unitNamed(text) ?? (givesScale(text) || (MONEY.test(money) && (!per || lotInHeader(text) || unitNamed(per)))),
  );
}

/** Moves a row of units, such as "(€/100)" and "weeks", into the header above it. Says whether there was one. */
export function joinUnitsRow(grid: Grid, { top, left, right }: Area): boolean {
  const [header = [], units = []] = [grid[top], grid[top + 1]];
  const filled = [...units.entries()].filter(([column, cell]) => column >= left && column <= right && isFilled(cell));
  // A part may well be named "Kit" or "Tube", in a row with nothing else.
  const isSure = filled.length > 1 || filled.some(([, cell]) => /^[([]|\p{Sc}/u.test(textOf(cell)));
  const isBlank = ([, cell]: [number, Cell]) => cell === "-";
  if (!isSure || !filled.every((entry) => isBlank(entry) || isUnit(entry[1])) || filled.every(isBlank)) return false;
  if (filled.some((entry) => entry[0] === header.findIndex(isFilled) && !isBlank(entry))) return false;
  for (const [column, cell] of filled) {
    if (cell !== "-") header[column] = `${textOf(header[column])} (${unbracketed(cell)})`;
    units[column] = "";
  }
  return true;
}

/** For a row outside the data, such as the title "Prices in k€". */
export function scaleWarnings(cells: Cell[], row: number): string[] {
  const speaksOfScale = (text: string) =>
    givesScale(text) || (/\b(prix|prices?|tarifs?)\b/i.test(text) && lotInHeader(text));
  const said = cells.find(
    (cell) => typeof cell === "string" && !/\d ?[km] ?(€|\$|eur)/i.test(cell) && speaksOfScale(cell),
  );
  return said
    ? [
        `Row ${row + 1} says ${quote(textOf(said))}. No such scale is applied: each figure is read as it stands, for one unit.`,
      ]
    : [];
}
