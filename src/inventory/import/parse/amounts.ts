import Big from "big.js";
import { PLACES, priceText, readDecimal } from "../../../core/decimal.js";
import { fold, quote } from "../../../core/text.js";
import { BadCell } from "../../sheets/cells.js";
import { PRICE_FIELDS, type SheetField } from "../../sheets/fields.js";
import { type Cell, Formatted, textOf } from "../../sheets/grid.js";
import type { CustomCell, SheetRow } from "../../sheets/rows.js";
import { columnNumberReader, placeOf } from "./column-numbers.js";
import type { Column, Table } from "./columns.js";
import { converterFor } from "./converters.js";
import { partsOf, valuesOf } from "./numbers.js";
import { givesScale, unitNamed } from "./units.js";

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

/** A format such as `0 "weeks"` counts as if its unit were typed. Words that give no unit and no scale are ornament. */
function unitInFormat(cell: Cell): string | undefined {
  if (!(cell instanceof Formatted) || !/[\p{L}/]/u.test(cell.text)) return undefined;
  const { unit } = partsOf(cell.text);
  if (unit && unitNamed(unit)) return unit;
  const [figure = ""] = /\d[\d.,'’\s]{0,40}/.exec(cell.text) ?? [];
  const words = cell.text.replace(figure, " ");
  // A format may itself divide by 1,000, and the value behind it is then in ones.
  const showsValue = valuesOf(figure.trim()).some((shown) => Math.abs(shown - Math.abs(cell.value)) <= 0.5);
  if (showsValue && (givesScale(words) || /\d/.test(words)))
    throw new BadCell(`has a format that says ${quote(words.trim())}. Write it for one unit`, "AMBIGUOUS_NUMBER");
  return undefined;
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
