// What a figure is counted in may stand in its cell, its header or a column beside it.
import Big from "big.js";
import { distinct } from "../../../core/lists.js";
import { fold, quote } from "../../../core/text.js";
import { BadCell, saysNothing } from "../../sheets/cells.js";
import { PRICE_FIELDS, type SheetField } from "../../sheets/fields.js";
import { isFilled, textOf } from "../../sheets/grid.js";
import type { SheetRow } from "../../sheets/rows.js";
import { columnNumberReader, placeOf } from "./column-numbers.js";
import { type Column, columnsFor, isFree, labelOf, type Table } from "./columns.js";
import { type Amount, currencyOf, looksLikeAmount, notANumber } from "./numbers.js";
import {
  DAYS_IN,
  EACH,
  isContainer,
  isLeadTimeUnit,
  isPriceBasis,
  lotInHeader,
  priceUnitInHeader,
  unitInBrackets,
  unitInHeader,
  unitNamed,
} from "./units.js";

const LONGEST_LEAD_TIME = 9999;

/** Gives what an amount is worth in its field's own terms. The row has its `unit` already. */
type Converter = (amount: Amount, row: SheetRow) => Big;

const otherUnit = (written: string, own: string) =>
  new BadCell(
    `is in ${quote(written)}, and the part is counted in ${quote(own)}. Write it in that unit`,
    "AMBIGUOUS_NUMBER",
  );

/** Gives a row's cell in the column, if there is one, that says what another column's figures are counted in. */
function qualifierOf({ columns, grid }: Table, isIt: (column: Column) => boolean) {
  const column = columns.find((other) => isFree(other) && isIt(other));
  const cellOn = ({ row }: SheetRow) => {
    const cell = column && grid[row - 1]?.[column.index];
    return isFilled(cell) && !saysNothing(cell, false) ? cell : undefined;
  };
  return { column, cellOn };
}

/** What a row's price is for, by a column beside it: so many units, or one of a named unit. */
function basisReader(place: string, table: Table): (row: SheetRow) => { lot?: Big; unit?: string } {
  const { column, cellOn } = qualifierOf(table, isPriceBasis);
  if (!column) return () => ({});
  const read = columnNumberReader(column, column.values, table);
  // The trade writes E, C and M for one, a hundred and a thousand. With no such letter beside it, M is a metre.
  const letters: Record<string, number> = column.values.some((cell) => cell === "C" || cell === "E")
    ? { E: 1, C: 100, M: 1000 }
    : {};
  return (row) => {
    const cell = cellOn(row);
    if (cell === undefined) return {};
    const text = textOf(cell);
    const size = /^[CEM]$/.test(text) ? letters[text] : undefined;
    if (!size && unitNamed(text)) return { unit: `/${text}` };
    const lot = size ? new Big(size) : read(cell).value;
    if (lot.lte(1)) return {};
    table.warn(`${place}: each price is divided by the number of units in column ${quote(column.header)}.`);
    return { lot };
  };
}

function priceConverter(column: Column, table: Table): Converter {
  const place = placeOf(column);
  const currencies = distinct(column.values.map(currencyOf));
  if (currencies.length > 1) table.warn(`${place} mixes ${currencies.join(" and ")}, and prices carry no currency.`);
  const lot = lotInHeader(column.header);
  if (lot) table.warn(`${place} gives prices for ${lot}, so each is divided by ${lot}.`);
  const ofColumn = lot ? undefined : priceUnitInHeader(column.header);
  const basisOn = basisReader(place, table);
  const [packs] = columnsFor(table, "packSize");
  const readPack = packs && columnNumberReader(packs, packs.values, table);

  /** How many of the part the box holds that a price is for. */
  function packOn(row: SheetRow, unit: string): Big | undefined {
    const cell = packs && table.grid[row.row - 1]?.[packs.index];
    if (!isContainer(unit) || isContainer(row.unit ?? "") || !isFilled(cell) || !looksLikeAmount(cell))
      return undefined;
    const size = readPack?.(cell).value;
    if (!packs || !size?.gt(1)) return undefined;
    table.warn(`${place}: a price written ${quote(unit)} is divided by column ${quote(labelOf(packs))}.`);
    return size;
  }

  function checkUnit(unit: string, row: SheetRow): void {
    const named = unitNamed(unit);
    if (!named || (named !== EACH && !unit.startsWith("/"))) throw notANumber();
    if (row.unit && unitNamed(row.unit) !== named) throw otherUnit(unit, row.unit);
    if (!row.unit && named !== EACH)
      table.warn(`${place}: a price written ${quote(unit)} is read as that of one unit.`);
  }

  return (amount, row) => {
    const basis = lot ? { lot: new Big(lot), unit: undefined } : basisOn(row);
    const unit = amount.unit ?? basis.unit ?? ofColumn;
    const pack = unit && !basis.lot ? packOn(row, unit) : undefined;
    if (unit && !pack) checkUnit(unit, row);
    const size = basis.lot ?? pack;
    return size ? amount.value.div(size) : amount.value;
  };
}

function daysConverter(column: Column, table: Table): Converter {
  const ofColumn = unitInHeader(column.header);
  const { cellOn } = qualifierOf(table, isLeadTimeUnit);
  return ({ value, unit }, row) => {
    const written = unit ?? textOf(cellOn(row));
    const named = written ? unitNamed(written) : (ofColumn ?? "day");
    const days = named === "hour" ? value.div(24) : value.times(DAYS_IN[named ?? ""] ?? -1);
    if (days.lt(0) || days.gt(LONGEST_LEAD_TIME))
      throw new BadCell(`must be a number of days, up to ${LONGEST_LEAD_TIME}`, "NOT_A_NUMBER");
    const whole = days.round(0, Big.roundUp);
    if (!whole.eq(value)) table.warn(`${placeOf(column)}: lead times are turned into whole days, with 30 to a month.`);
    return whole;
  };
}

/** A count is never converted: its unit must be the row's, or becomes the row's where that has none. */
function countConverter(column: Column, field: SheetField, { warn }: Table): Converter {
  const ofColumn = unitInBrackets(column.header);
  const givesUnit = field === "quantity" || field === "stock";
  return ({ value, unit }, row) => {
    if (givesUnit && ofColumn && unitNamed(ofColumn) !== EACH) row.unit ??= ofColumn;
    if (!unit) return value;
    const named = unitNamed(unit);
    const own = row.unit ?? ofColumn;
    if (own && fold(own) === fold(unit)) return value;
    if (!named || unit.startsWith("/")) throw notANumber();
    if (own && unitNamed(own) !== named) throw otherUnit(unit, own);
    if (own || named === EACH) return value;
    if (!givesUnit) throw notANumber();
    row.unit = unit;
    warn(`${placeOf(column)}: ${quote(unit)} after a number is read as the part's unit, and nothing is converted.`);
    return value;
  };
}

export function converterFor(column: Column, field: SheetField, table: Table): Converter {
  if (PRICE_FIELDS.includes(field)) return priceConverter(column, table);
  return field === "leadTimeDays" ? daysConverter(column, table) : countConverter(column, field, table);
}
