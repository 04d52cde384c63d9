import { listed } from "../../../core/lists.js";
import { didYouMean, fold, nearMatches, quote } from "../../../core/text.js";
import { FIELDS, isPaired, listsItems, type SheetField, type Subject } from "../../sheets/fields.js";
import { columnOf, letterOf } from "../../sheets/grid.js";
import { BadFile } from "../../sheets/problems.js";
import { type Column, labelOf, shown, type Table } from "./columns.js";
import { meaningOf, pairOf } from "./headers.js";

export const LEFT_OUT = ["", "-", "ignore", "skip", "none"];

function fieldNamed(name: string, subject: Subject): SheetField | undefined {
  if (LEFT_OUT.includes(fold(name))) return undefined;
  // As the tools spell them: "siteId", "constructeurs".
  const bare = fold(name).replace(/(?<=type|site|constructeur)(id|s)$/, "");
  const meant = FIELDS[subject].find((known) => fold(known) === bare) ?? meaningOf(name, subject)?.field;
  if (meant) return meant;
  const known = [...FIELDS[subject], ...(listsItems(subject) ? ["field:NAME"] : []), "ignore"];
  throw new BadFile(
    "WHICH_COLUMN",
    `\`map\`: ${quote(name)} is not a field of ${subject}. Those are: ${known.join(", ")}`,
  );
}

/** The column that a key of `map` gives as "D" or "$D". */
export const indexLettered = (key: string) =>
  /^\$?[a-z]{1,3}$/i.test(key) ? columnOf(key.replace("$", "")) : undefined;

export function columnsNamed(key: string, { columns, warn }: Pick<Table, "columns" | "warn">): Column[] {
  const index = indexLettered(key);
  const lettered = columns.find((column) => column.index === index);
  const isSurelyLetter = index !== undefined && key.startsWith("$");
  const headed = isSurelyLetter ? [] : columns.filter(({ header }) => header && fold(header) === fold(key));
  const [first] = headed;
  if (!first) {
    if (lettered) return [lettered];
    const labels = columns.map(labelOf);
    throw new BadFile(
      "WHICH_COLUMN",
      `\`map\`: there is no column ${quote(key)}.${didYouMean(nearMatches(key, labels))} The columns are: ${listed(labels)}`,
    );
  }
  if (!lettered || (headed.length === 1 && first === lettered)) return headed;

  const exact = headed.filter(({ header }) => header === key);
  const isLetter = key === key.toUpperCase() && (headed.length > 1 || exact.length === 0);
  const chosen = isLetter ? [lettered] : exact.length > 0 ? exact : headed;
  const other = [...exact, ...headed, lettered].find((column) => !chosen.includes(column));
  const taken = listed(chosen.map((column) => `${letterOf(column.index)}, headed ${shown(column)}`));
  if (other)
    warn(
      `In \`map\`, ${quote(key)} is taken as column ${taken}. For the one headed ${shown(other)}, write $${letterOf(other.index)}.`,
    );
  return chosen;
}

/** Gives the columns that `map` names their fields. */
export function mapAsAsked(table: Table): void {
  const { map, as } = table.reading;
  for (const [key, target] of map) {
    const field = fieldNamed(target, as);
    for (const column of columnsNamed(key, table)) {
      column.isAsked = true;
      if (!field) continue;
      column.fields.push(field);
      const isNumbered = / \d{1,3}$/.test(target);
      if (isPaired(field) && isNumbered) column.pair = pairOf(target);
      else if (isPaired(field) && meaningOf(column.header, as)?.field !== field) column.pair = "seller";
    }
  }
}
