import { distinct, groupBy, listed } from "../../../core/lists.js";
import { clip, didYouMean, fold, nearMatches, quote } from "../../../core/text.js";
import { kindNamed } from "../../sheets/cells.js";
import { FIELDS, isPaired, listsItems, type Reading, type SheetField, type Subject } from "../../sheets/fields.js";
import { type Cell, columnOf, isNumeric, letterOf, textOf } from "../../sheets/grid.js";
import { meaningOf, pairOf } from "./headers.js";
import { isOutline } from "./levels.js";

export interface Column {
  index: number;
  /** "" where it has none. */
  header: string;
  /** Its filled cells, and the rows that they are on. */
  values: Cell[];
  rows: number[];
  fields: SheetField[];
  /** Which pair of a constructeur and its reference it belongs to. */
  pair: string;
}

export const labelOf = ({ header, index }: Pick<Column, "header" | "index">) => header || letterOf(index);

const shown = (column: Column) => (column.header ? quote(column.header) : letterOf(column.index));

const LEFT_OUT = ["", "-", "ignore", "skip", "none"];

function fieldNamed(name: string, subject: Subject): SheetField | undefined {
  if (LEFT_OUT.includes(fold(name))) return undefined;
  const field = FIELDS[subject].find(
    (known) => fold(known) === fold(name).replace(/(?<=type|site|constructeur)(id|s)$/, ""),
  );
  const meant = field ?? meaningOf(name, subject)?.field;
  if (meant) return meant;
  const known = [...FIELDS[subject], ...(listsItems(subject) ? ["field:NAME"] : []), "ignore"];
  throw new Error(`--map: ${quote(name)} is not a field of ${subject}. Those are: ${known.join(", ")}`);
}

function columnsNamed(name: string, columns: Column[]): Column[] {
  const byHeader = columns.filter(({ header }) => header && fold(header) === fold(name));
  const found =
    byHeader.length > 0 ? byHeader : columns.filter(({ index }) => /^[a-z]+$/i.test(name) && index === columnOf(name));
  if (found.length > 0) return found;
  const labels = columns.map(labelOf);
  throw new Error(
    `--map: there is no column ${quote(name)}.${didYouMean(nearMatches(name, labels))} The columns are: ${listed(labels)}`,
  );
}

const isMostly = (values: Cell[], test: (value: Cell) => unknown) => values.filter(test).length * 2 >= values.length;

function guess({ header, values }: Column, { as, customFields }: Reading) {
  const meaning = meaningOf(header, as);
  const bare = [header, header.replace(/\s*[([].*[)\]]$/, "")].map(fold);
  const custom = meaning?.rank === 0 ? undefined : customFields.find((name) => bare.includes(fold(name)));
  if (custom) return { field: `field:${custom}` as const, rank: 0 };
  // "Type" is as often a family of parts, and "Item" a row's number.
  if (meaning?.field === "type" && !isMostly(values, (value) => kindNamed(textOf(value)))) return undefined;
  if (meaning?.field === "name" && meaning.rank > 0 && values.every(isNumeric)) return undefined;
  return meaning;
}

function mapByHeaders(free: Column[], taken: SheetField[], reading: Reading): void {
  const guesses = free.flatMap((column) => {
    const meaning = guess(column, reading);
    return meaning && !taken.includes(meaning.field) ? { column, ...meaning } : [];
  });
  for (const rivals of groupBy(
    guesses,
    ({ field, column }) => fold(field) + (isPaired(field) ? column.pair : ""),
  ).values()) {
    const useful = rivals.some(({ column }) => column.values.length > 0)
      ? rivals.filter(({ column }) => column.values.length > 0)
      : rivals;
    const best = Math.min(...useful.map(({ rank }) => rank));
    // Only headers that say just the same thing share a field.
    for (const { column, field } of useful.filter(({ rank }) => rank === best).slice(0, best === 0 ? undefined : 1))
      column.fields.push(field);
  }
}

/** Names that step to the right with their level stand under one merged header, and a row fills one of the steps. */
function extendNames(columns: Column[], free: Column[]): void {
  let rows = new Set<number>();
  for (const column of columns) {
    if (column.fields.includes("name")) rows = new Set(column.rows);
    else if (rows.size > 0 && !column.header && free.includes(column) && !column.rows.some((row) => rows.has(row))) {
      column.fields.push("name");
      for (const row of column.rows) rows.add(row);
    } else rows = new Set();
  }
}

/** A reference whose own kind of constructeur has no column goes with the one that lacks a reference. */
function pairReferences(columns: Column[]): void {
  const pairsOf = (field: SheetField) => columns.filter(({ fields }) => fields.includes(field)).map(({ pair }) => pair);
  for (const column of columns.filter(({ fields }) => fields.includes("supplierReference"))) {
    if (pairsOf("constructeur").includes(column.pair)) continue;
    column.pair = pairsOf("constructeur").find((pair) => !pairsOf("supplierReference").includes(pair)) ?? column.pair;
  }
}

/** Gives each column its fields: as the user says, else by its header, else by what it holds. Returns the warnings. */
export function mapColumns(columns: Column[], reading: Reading): string[] {
  const warnings: string[] = [];
  const chosen = new Set<Column>();
  for (const column of columns) column.pair = pairOf(column.header);
  for (const [name, target] of reading.map) {
    const field = fieldNamed(target, reading.as);
    for (const column of columnsNamed(name, columns)) {
      chosen.add(column);
      if (field) column.fields.push(field);
      if (field && isPaired(field) && meaningOf(column.header, reading.as)?.field !== field) column.pair = "seller";
    }
  }
  const mapped = () => distinct(columns.flatMap(({ fields }) => fields));
  const free = () => columns.filter((column) => !chosen.has(column) && column.fields.length === 0);
  mapByHeaders(
    free(),
    mapped().filter((field) => !isPaired(field)),
    reading,
  );

  if (reading.as === "bom" && !mapped().includes("level")) {
    const numbering = [...free(), ...columns.filter(({ fields }) => fields[0] === "id")].find(({ values }) =>
      isOutline(values.map(textOf)),
    );
    if (numbering) numbering.fields = ["level"];
  }
  if (!mapped().includes("name")) {
    const description = columns.find((column) => column.fields.includes("description"));
    const isNamelike = ({ header, values }: Column) =>
      header && !isMostly(values, isNumeric) && distinct(values).length > values.length * 0.8;
    const [only, other] = free().filter(isNamelike);
    if (description) description.fields = description.fields.map((field) => (field === "description" ? "name" : field));
    else if (!mapped().some((field) => field === "id" || field === "reference")) {
      if (!only || other)
        throw new Error(
          `no column is clearly the name. Choose one of ${listed(columns.map(shown))} with --map COLUMN=name`,
        );
      only.fields.push("name");
      warnings.push(`Column ${shown(only)} is read as the name, since no header says so. --map chooses another.`);
    }
  }
  extendNames(columns, free());
  pairReferences(columns);

  const keep = listsItems(reading.as) ? "a field, or as field:NAME," : "a field";
  for (const column of free().filter(({ values }) => values.length > 0))
    warnings.push(`Column ${shown(column)} is left out. Keep it as ${keep} with --map ${letterOf(column.index)}=…`);
  return warnings;
}

export const columnView = (column: Column) => ({
  letter: letterOf(column.index),
  header: column.header,
  field: column.fields[0] ?? null,
  sample: clip(textOf(column.values[0])),
});
