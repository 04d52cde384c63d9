import { PLACES, priceText, readDecimal } from "../../../core/decimal.js";
import { fold, quote } from "../../../core/text.js";
import type { Intervention } from "../../../store/inventory-tables.js";
import { BadCell, readText } from "../../sheets/cells.js";
import type { Reading } from "../../sheets/fields.js";
import { type Cell, textOf } from "../../sheets/grid.js";
import { shown } from "../parse/columns.js";
import { numberReader } from "../parse/numbers.js";
import type { LogColumn } from "./headers.js";
import { clockOf, dateReader, durationReader } from "./times.js";

export const LONGEST_TEXT = 20_000;
const MOST_MINUTES = 5_260_000;

const KINDS: [Intervention["kind"], RegExp][] = [
  ["improvement", /amelior|improv|modif|upgrade|travaux neufs|retrofit/],
  ["inspection", /inspect|controle|ronde|visite|verif|reglementaire|check|audit|calibr|etalonn/],
  [
    "breakdown",
    /panne|curati|correcti|depann|palliati|repar|repair|breakdown|reactive|emergency|unplanned|failure|^(cm|cor|cur)$/,
  ],
  [
    "preventive",
    /prevent|systematique|conditionnel|predicti|planned|entretien|revision|service|graissage|^(pm|ppm|pre|prev)$/,
  ],
];

function kindOf(cell: Cell): Intervention["kind"] {
  const found = KINDS.find(([, words]) => words.test(fold(textOf(cell))));
  if (found) return found[0];
  throw new BadCell("must be breakdown, preventive, inspection or improvement. `map` can leave the column out");
}

/** A job that was cancelled, or is still to do, is no part of the history. */
const NOT_DONE =
  /annul|cancel|refus|reject|abandon|^(ouvert|open|a faire|to do|en attente|on hold|pending|planifie|scheduled|planned|en cours|in progress|demande|requested|new|nouveau|non |not |incomplet)/;

const NUMBERS = ["downtimeMinutes", "labourMinutes", "partsCost", "otherCost", "totalCost", "meter"];

export interface Context {
  columns: LogColumn[];
  decimal: Reading["decimal"];
  isFrench: boolean;
  warn(text: string): void;
}

function amountReader({ column, field }: LogColumn, { columns, decimal, warn }: Context) {
  const all = columns.filter((other) => NUMBERS.includes(other.field)).map((other) => other.column.values);
  let hasGuessed = false;
  const read = numberReader(column.values, all, decimal, (text, mark) => {
    if (!hasGuessed)
      warn(`Column ${shown(column)}: ${text} is read with "${mark}" as the decimal mark. \`decimal\` sets the other.`);
    hasGuessed = true;
  });
  return (cell: Cell) => {
    const { value, unit } = read(cell);
    if (unit && !(field === "meter" && /^(h|heure|hour|hr|cycle)/i.test(unit)))
      throw new BadCell(`has the unit ${quote(unit)}. Write the number alone`);
    if (value.lt(0)) throw new BadCell("must not be negative");
    const checked = readDecimal(value.round(PLACES).toFixed());
    if (typeof checked === "string") throw new BadCell(checked);
    return checked;
  };
}

export function cellReader(column: LogColumn, context: Context): (cell: Cell) => string | number | boolean {
  const { field } = column;
  if (field === "at") return dateReader(column, context.isFrench);
  if (field === "time") return clockOf;
  if (field === "kind") return kindOf;
  if (field === "status") return (cell) => NOT_DONE.test(fold(textOf(cell)));
  if (field === "text") return (cell) => readText(cell, { longest: LONGEST_TEXT });
  if (!NUMBERS.includes(field)) {
    const isCode = ["reference", "machine", "item"].includes(field);
    return (cell) => readText(cell, { longest: 500, isCode }).replace(/\s+/g, " ");
  }
  const amount = amountReader(column, context);
  if (field === "meter") return (cell) => amount(cell).toFixed();
  if (field.endsWith("Cost")) return (cell) => priceText(amount(cell));
  const duration = durationReader(column, amount);
  return (cell) => {
    const minutes = duration(cell);
    if (minutes < 0 || minutes > MOST_MINUTES) throw new BadCell("must be a duration of up to ten years");
    return minutes;
  };
}
