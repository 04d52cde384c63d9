import { distinct } from "../../../core/lists.js";
import { fold } from "../../../core/text.js";
import { kindNamed, saysNothing } from "../../sheets/cells.js";
import { hasField, isNumberField, listsItems, type SheetField } from "../../sheets/fields.js";
import { type Cell, isNumeric, textOf, Unreadable } from "../../sheets/grid.js";
import { type Column, columnsFor, isFree, isMostly, sampleOf, shown, type Table } from "./columns.js";
import { fieldSpelledBy, isFamily, isStoreroom, keyOf, type Meaning, meaningOf } from "./headers.js";
import { currencyOf, looksLikeAmount, valuesOf } from "./numbers.js";
import { looksLikeStatus, statusNamed } from "./statuses.js";
import { givesScale, isLeadTimeUnit, isPriceBasis, lotInHeader } from "./units.js";

export interface Guess extends Meaning {
  column: Column;
  /** To give if it wins its field. */
  warning?: string;
}

/** A table is worth importing without these. Guessed, they give way to a custom field, and never stop a row. */
export const ACCESSORY_FIELDS: readonly SheetField[] = [
  "maximum",
  "onOrder",
  "packSize",
  "leadTimeDays",
  "supplierPrix",
  "status",
  "replacedBy",
  "substitutes",
  "position",
  "serialNumber",
  "place",
];

const isScaled = (header: string) => givesScale(header) || /[x×] ?1 ?00/i.test(header);

const isYesOrNo = (cell: Cell) => /^(yes|no|oui|non|true|false|vrai|faux|[yno])$/i.test(textOf(cell));

const isCount = (cell: Cell) =>
  !currencyOf(cell) && !/[.,]\d\d$/.test(textOf(cell)) && valuesOf(cell).some(Number.isInteger);

/** "Power (kW)" is "Power". */
function withoutUnit(header: string): string {
  const opening = header.search(/[([]/);
  return opening >= 0 && /[)\]]$/.test(header) ? header.slice(0, opening) : header;
}

/** Whether the cells bear out what the header says. */
function cellsFit({ header, values }: Column, { field, rank }: Meaning): boolean {
  const cells = sampleOf(values).filter((cell) => !saysNothing(cell, false) && !(cell instanceof Unreadable));
  // "Type" is as often a family of parts, and "Item" a row's number.
  if (field === "name" && rank > 0) return !sampleOf(values).every(isNumeric);
  if (cells.length === 0) return true;
  if (field === "type") return isMostly(cells, (cell) => kindNamed(textOf(cell)));
  if (field === "status")
    return isMostly(cells, (cell) => looksLikeStatus(textOf(cell))) || distinct(cells.map(textOf)).some(statusNamed);
  if (field === "constructeur" || field === "unit")
    return !cells.every((cell) => isNumeric(cell) || (isYesOrNo(cell) && textOf(cell).length > 1));
  if (["replacedBy", "substitutes", "serialNumber", "parent"].includes(field)) return !cells.every(isYesOrNo);
  if (!isNumberField(field)) return true;
  if (keyOf(header) === "amount") return cells.every(isCount);
  // In French it is an average price, and in English a column that counts what a pump takes.
  if (keyOf(header) === "pump") return isMostly(cells, looksLikeAmount) && !cells.every(isCount);
  // Under a clear header, text is a mistake to report on its row.
  return (rank < 1 && !ACCESSORY_FIELDS.includes(field)) || isMostly(cells, looksLikeAmount);
}

/** "Item number" as often numbers the rows, and "Material" says what a part is made of. */
function holdsItemCodes({ header, values }: Column): boolean {
  const key = keyOf(header.replaceAll("#", " number "));
  const code = /^item (number|no)$/.test(key) ? /^(\d{5}|\d{0,9}\p{L}[\p{L}_./-]{0,20}\d)/u : /^\d{5,18}$/;
  return /^(item (number|no)|material)$/.test(key) && sampleOf(values).every((cell) => code.test(textOf(cell)));
}

function guessFor(column: Column, { reading, isExport }: Table): Guess | undefined {
  const { header } = column;
  if (column.values.length > 0 && holdsItemCodes(column) && listsItems(reading.as))
    return { column, field: "reference", rank: 1 };
  const meaning = meaningOf(header, reading.as);
  if (meaning && isExport && fieldSpelledBy(header)) return { column, ...meaning };
  const isClear = meaning?.rank === 0 && !ACCESSORY_FIELDS.includes(meaning.field);
  const bare = [fold(header), fold(withoutUnit(header))];
  const custom = isClear ? undefined : reading.customFields.find((name) => bare.includes(fold(name)));
  if (custom) return { column, field: `field:${custom}`, rank: 0 };
  if (!meaning || isPriceBasis(column) || isLeadTimeUnit(column)) return undefined;
  if (isNumberField(meaning.field) && isScaled(header) && !(meaning.field === "prix" && lotInHeader(header))) {
    column.whyLeftOut = "Its header gives a scale, such as thousands or cents, which is not applied.";
    return undefined;
  }
  if (!cellsFit(column, meaning)) {
    column.whyLeftOut = `Its cells do not look like the field ${meaning.field}.`;
    return undefined;
  }
  // An amount is as often a sum of money.
  const warning =
    keyOf(header) === "amount"
      ? `Column ${shown(column)} is read as the ${meaning.field}. \`map\` can say otherwise.`
      : undefined;
  return { column, ...meaning, warning };
}

function asFamily(guess: Guess, { reading: { modelTypes } }: Table, hasModelType: boolean): Guess {
  const { column } = guess;
  const asCustom: Guess = { column, field: `field:${column.header}`, rank: 1 };
  if (hasModelType) return asCustom;
  if (modelTypes === "any") return guess;
  const known = new Set(modelTypes);
  if (distinct(column.values).every((cell) => saysNothing(cell, false) || known.has(fold(textOf(cell))))) return guess;
  const warning = `Column ${shown(column)} is kept as a custom field, since it names model types that do not exist. \`createModelTypes\` makes them.`;
  return { ...asCustom, warning };
}

/** What each column that `map` does not name seems to hold, by its header, its cells and the other columns. */
export function guessesFor(table: Table): Guess[] {
  const guesses = table.columns.filter(isFree).flatMap((column) => guessFor(column, table) ?? []);
  const hasOther = (wanted: SheetField, isAlike: (header: string) => boolean = () => false) =>
    columnsFor(table, wanted).length > 0 ||
    guesses.some(({ field, column }) => field === wanted && column.values.length > 0 && !isAlike(column.header));

  return guesses.flatMap((guess): Guess | [] => {
    const { field, column } = guess;
    if (field === "modelType" && isFamily(column.header))
      return asFamily(guess, table, hasOther("modelType", isFamily));
    if (field === "site" && isStoreroom(column.header)) {
      // With figures under it and no stock elsewhere, it is what the storeroom holds.
      if (isMostly(column.values, isNumeric) && !hasOther("stock")) return [];
      return hasOther("site", isStoreroom) ? { ...guess, field: "place" } : guess;
    }
    const isOnlyPrice = field === "supplierPrix" && !fieldSpelledBy(column.header) && !hasOther("prix");
    return isOnlyPrice && hasField(table.reading.as, "prix") ? { ...guess, field: "prix" } : guess;
  });
}
