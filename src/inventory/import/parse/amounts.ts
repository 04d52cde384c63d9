import Big from "big.js";
import { PLACES, priceText, readDecimal } from "../../../core/decimal.js";
import { distinct } from "../../../core/lists.js";
import { fold, quote } from "../../../core/text.js";
import { BadCell, saysNothing } from "../../sheets/cells.js";
import { isNumberField, PRICE_FIELDS, type SheetField } from "../../sheets/fields.js";
import { type Cell, Formatted, isFilled, textOf } from "../../sheets/grid.js";
import type { CustomCell, SheetRow } from "../../sheets/rows.js";
import { type Column, isFree, labelOf, type Table } from "./columns.js";
import { type Amount, currencyOf, notANumber, numberReader, partsOf } from "./numbers.js";
import { DAYS_IN, EACH, isPriceBasis, lotInHeader, unitInHeader, unitNamed } from "./units.js";

const LONGEST_LEAD_TIME = 9999;

export const placeOf = (column: Column) => `Column ${quote(labelOf(column))}`;

function columnNumberReader(column: Column, values: Cell[], { reading, columns, warn }: Table) {
  const numbers = columns.filter(({ fields }) => fields.some(isNumberField)).map((other) => other.values);
  const guessed = new Set<string>();
  return numberReader(values, numbers, reading.decimal, (text, mark) => {
    const [taken, other] = mark === "." ? ["point", "comma"] : ["comma", "point"];
    const sign = text.includes(mark)
      ? `a decimal ${taken}. For thousands`
      : `a ${other} between thousands. For decimals`;
    if (!guessed.has(sign)) warn(`${placeOf(column)}: ${text} is read with ${sign}, set \`decimal\` to ${other}.`);
    guessed.add(sign);
  });
}

/** What comes before the unit in "1.250 kW". */
const leadingDigits = (cell: Cell) => (typeof cell === "string" && /^[-+]?[\d\s.,'’]*\d/.exec(cell.trim())?.[0]) || "";

/** For a custom field that some model type defines as a number. */
export function measureReader(column: Column, name: string, table: Table) {
  if (!table.reading.numberFields.includes(fold(name))) return undefined;
  const read = columnNumberReader(column, column.values.map(leadingDigits), table);
  return (cell: Cell): CustomCell["asMeasure"] => {
    if (cell instanceof Formatted && cell.isAmount && !cell.text.includes("%")) {
      const unit = /\d\s*([^\d\s\p{Sc})][^\d\p{Sc}]*)$/u.exec(cell.text)?.[1];
      return { text: unit ? `${textOf(cell.value)} ${unit}` : textOf(cell.value) };
    }
    const digits = leadingDigits(cell);
    if (table.isExport && /^-?\d+(\.\d+)?$/.test(digits)) return { text: textOf(cell) };
    try {
      return digits ? { text: read(digits).value.toFixed() + textOf(cell).trim().slice(digits.length) } : undefined;
    } catch (error) {
      if (error instanceof BadCell) return { problem: error.message };
      throw error;
    }
  };
}

/** Gives what an amount is worth in its field's own terms. The row has its `unit` already. */
type Converter = (amount: Amount, row: SheetRow) => Big;

const otherUnit = (written: string, own: string) =>
  new BadCell(
    `is in ${quote(written)}, and the part is counted in ${quote(own)}. Write it in that unit`,
    "AMBIGUOUS_NUMBER",
  );

function priceConverter(column: Column, table: Table): Converter {
  const place = placeOf(column);
  const currencies = distinct(column.values.map(currencyOf));
  if (currencies.length > 1) table.warn(`${place} mixes ${currencies.join(" and ")}, and prices carry no currency.`);
  const lot = lotInHeader(column.header);
  if (lot) table.warn(`${place} gives prices for ${lot}, so each is divided by ${lot}.`);
  const basis = table.columns.find((other) => isFree(other) && isPriceBasis(other));
  const readBasis = basis && columnNumberReader(basis, basis.values, table);

  function lotOn({ row }: SheetRow): Big | undefined {
    const cell = basis && table.grid[row - 1]?.[basis.index];
    const size = isFilled(cell) && !saysNothing(cell, false) ? readBasis?.(cell).value : undefined;
    if (!basis || !size || size.lte(1)) return undefined;
    table.warn(`${place}: each price is divided by the number of units in column ${quote(basis.header)}.`);
    return size;
  }

  return ({ value, unit }, row) => {
    if (unit) {
      const named = unitNamed(unit);
      if (!named || (named !== EACH && !unit.startsWith("/"))) throw notANumber();
      if (row.unit && unitNamed(row.unit) !== named) throw otherUnit(unit, row.unit);
      if (!row.unit && named !== EACH)
        table.warn(`${place}: a price written ${quote(unit)} is read as that of one unit.`);
    }
    const size = lot ?? lotOn(row);
    return size ? value.div(size) : value;
  };
}

function daysConverter(column: Column, { warn }: Table): Converter {
  const ofColumn = unitInHeader(column.header);
  return ({ value, unit }) => {
    const named = unit ? unitNamed(unit) : (ofColumn ?? "day");
    const days = named === "hour" ? value.div(24) : value.times(DAYS_IN[named ?? ""] ?? -1);
    if (days.lt(0) || days.gt(LONGEST_LEAD_TIME))
      throw new BadCell(`must be a number of days, up to ${LONGEST_LEAD_TIME}`, "NOT_A_NUMBER");
    const whole = days.round(0, Big.roundUp);
    if (!whole.eq(value)) warn(`${placeOf(column)}: lead times are turned into whole days, with 30 to a month.`);
    return whole;
  };
}

/** A count is never converted: its unit must be the row's, or becomes the row's where that has none. */
function countConverter(column: Column, field: SheetField, { warn }: Table): Converter {
  const ofColumn = /[)\]]$/.test(column.header) ? unitInHeader(column.header) : undefined;
  return ({ value, unit }, row) => {
    if (!unit) return value;
    const named = unitNamed(unit);
    const own = row.unit ?? ofColumn;
    if (own && fold(own) === fold(unit)) return value;
    if (!named || unit.startsWith("/")) throw notANumber();
    if (own && unitNamed(own) !== named) throw otherUnit(unit, own);
    if (own || named === EACH) return value;
    if (field !== "quantity" && field !== "stock") throw notANumber();
    row.unit = unit;
    warn(`${placeOf(column)}: ${quote(unit)} after a number is read as the part's unit, and nothing is converted.`);
    return value;
  };
}

function converterFor(column: Column, field: SheetField, table: Table): Converter {
  if (PRICE_FIELDS.includes(field)) return priceConverter(column, table);
  return field === "leadTimeDays" ? daysConverter(column, table) : countConverter(column, field, table);
}

/** A format such as `0 "weeks"` counts as if its unit were typed. Other words in a format are ornament. */
function unitInFormat(cell: Cell): string | undefined {
  const unit = cell instanceof Formatted && /\p{L}/u.test(cell.text) ? partsOf(cell.text).unit : undefined;
  return unit && unitNamed(unit) ? unit : undefined;
}

/** Reads a column of numbers into their stored form. */
export function amountReader(column: Column, field: SheetField, table: Table) {
  const read = columnNumberReader(column, column.values, table);
  const convert = converterFor(column, field, table);
  const isPrice = PRICE_FIELDS.includes(field);
  return (cell: Cell, row: SheetRow): string => {
    const amount = read(cell);
    amount.unit ??= unitInFormat(cell);
    const exact = convert(amount, row);
    const value = exact.round(PLACES, Big.roundHalfUp);
    if (!value.eq(exact)) table.warn(`${placeOf(column)}: numbers are rounded to ${PLACES} decimal places.`);
    if (value.lt(0)) throw new BadCell("must not be negative");
    if (field === "packSize" && value.eq(0)) throw new BadCell("must be over 0");
    // Only a number of ten digits or more can be too large, and reading each one again is slow.
    const checked = value.e >= 9 ? readDecimal(value.toFixed()) : value;
    if (typeof checked === "string") throw new BadCell(checked);
    return isPrice ? priceText(value) : value.toFixed();
  };
}
