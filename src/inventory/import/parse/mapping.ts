import { distinct, groupBy, listed } from "../../../core/lists.js";
import { clip, didYouMean, fold, nearMatches, quote } from "../../../core/text.js";
import { kindNamed } from "../../sheets/cells.js";
import { FIELDS, isPaired, listsItems, type Reading, type SheetField, type Subject } from "../../sheets/fields.js";
import { type Cell, columnOf, isNumeric, letterOf, textOf } from "../../sheets/grid.js";
import { type Meaning, meaningOf, pairOf } from "./headers.js";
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
  // As the tools spell them: "siteId", "constructeurs".
  const bare = fold(name).replace(/(?<=type|site|constructeur)(id|s)$/, "");
  const meant = FIELDS[subject].find((known) => fold(known) === bare) ?? meaningOf(name, subject)?.field;
  if (meant) return meant;
  const known = [...FIELDS[subject], ...(listsItems(subject) ? ["field:NAME"] : []), "ignore"];
  throw new Error(`--map: ${quote(name)} is not a field of ${subject}. Those are: ${known.join(", ")}`);
}

function columnsNamed(name: string, columns: Column[]): Column[] {
  const key = fold(name);
  const byHeader = columns.filter(({ header }) => header && fold(header) === key);
  if (byHeader.length > 0) return byHeader;
  const lettered = /^[a-z]+$/i.test(name) ? columnOf(name) : undefined;
  const byLetter = columns.filter(({ index }) => index === lettered);
  if (byLetter.length > 0) return byLetter;
  const labels = columns.map(labelOf);
  throw new Error(
    `--map: there is no column ${quote(name)}.${didYouMean(nearMatches(name, labels))} The columns are: ${listed(labels)}`,
  );
}

const isMostly = (values: Cell[], test: (value: Cell) => unknown) => values.filter(test).length * 2 >= values.length;

/** "Power (kW)" is "Power". */
function withoutUnit(header: string): string {
  const opening = header.search(/[([]/);
  return opening >= 0 && /[)\]]$/.test(header) ? header.slice(0, opening) : header;
}

function guess({ header, values }: Column, { as, customFields }: Reading): Meaning | undefined {
  const meaning = meaningOf(header, as);
  const bare = [fold(header), fold(withoutUnit(header))];
  const custom = meaning?.rank === 0 ? undefined : customFields.find((name) => bare.includes(fold(name)));
  if (custom) return { field: `field:${custom}`, rank: 0 };
  // "Type" is as often a family of parts, and "Item" a row's number.
  if (meaning?.field === "type" && !isMostly(values, (value) => kindNamed(textOf(value)))) return undefined;
  if (meaning?.field === "name" && meaning.rank > 0 && values.every(isNumeric)) return undefined;
  return meaning;
}

/** Of the columns that seem to hold one field, those that get it. */
function winners<Guess extends Meaning & { column: Column }>(rivals: Guess[]): Guess[] {
  const filled = rivals.filter(({ column }) => column.values.length > 0);
  const useful = filled.length > 0 ? filled : rivals;
  const bestRank = Math.min(...useful.map(({ rank }) => rank));
  const best = useful.filter(({ rank }) => rank === bestRank);
  // Only headers that say just the same thing share a field.
  return bestRank === 0 ? best : best.slice(0, 1);
}

function mapByHeaders(free: Column[], mapped: SheetField[], reading: Reading): void {
  // A row can have several constructeurs, so mapping one leaves room for more.
  const taken: SheetField[] = mapped.filter((field) => !isPaired(field));
  const guesses = free.flatMap((column) => {
    const meaning = guess(column, reading);
    return meaning && !taken.includes(meaning.field) ? { column, ...meaning } : [];
  });
  const byField = groupBy(guesses, ({ field, column }) => fold(field) + (isPaired(field) ? column.pair : ""));
  for (const rivals of byField.values()) for (const { column, field } of winners(rivals)) column.fields.push(field);
}

/** Gives the columns that --map names, those that it leaves out included. */
function mapAsAsked(columns: Column[], { map, as }: Reading): Set<Column> {
  const chosen = new Set<Column>();
  for (const [name, target] of map) {
    const field = fieldNamed(target, as);
    for (const column of columnsNamed(name, columns)) {
      chosen.add(column);
      if (!field) continue;
      column.fields.push(field);
      if (isPaired(field) && meaningOf(column.header, as)?.field !== field) column.pair = "seller";
    }
  }
  return chosen;
}

/** A column that runs 1, 1.1, 1.2, 2 gives the levels, even under a header such as "Id". */
function mapOutline(columns: Column[], free: Column[]): void {
  const candidates = [...free, ...columns.filter(({ fields }) => fields[0] === "id")];
  const numbering = candidates.find(({ values }) => isOutline(values.map(textOf)));
  if (numbering) numbering.fields = ["level"];
}

const isNamelike = ({ header, values }: Column) =>
  header !== "" && !isMostly(values, isNumeric) && distinct(values).length > values.length * 0.8;

/** For a table where no header says "name". Returns the warnings. */
function mapMissingName(columns: Column[], free: Column[]): string[] {
  const description = columns.find(({ fields }) => fields.includes("description"));
  if (description) {
    description.fields = description.fields.map((field) => (field === "description" ? "name" : field));
    return [];
  }
  // Rows that say which record they are need no name.
  if (columns.some(({ fields }) => fields.includes("id") || fields.includes("reference"))) return [];
  const [only, other] = free.filter(isNamelike);
  if (!only || other)
    throw new Error(
      `no column is clearly the name. Choose one of ${listed(columns.map(shown))} with --map COLUMN=name`,
    );
  only.fields.push("name");
  return [`Column ${shown(only)} is read as the name, since no header says so. --map chooses another.`];
}

/** Names that step to the right with their level stand under one merged header, and a row fills one of the steps. */
function extendNames(columns: Column[], free: Column[]): void {
  let named = new Set<number>();
  const isNextStep = (column: Column) =>
    named.size > 0 && !column.header && free.includes(column) && !column.rows.some((row) => named.has(row));
  for (const column of columns) {
    if (column.fields.includes("name")) named = new Set(column.rows);
    else if (isNextStep(column)) {
      column.fields.push("name");
      for (const row of column.rows) named.add(row);
    } else named = new Set();
  }
}

/** A reference whose own kind of constructeur has no column goes with the one that lacks a reference. */
function pairReferences(columns: Column[]): void {
  const pairsOf = (field: SheetField) => columns.filter(({ fields }) => fields.includes(field)).map(({ pair }) => pair);
  for (const column of columns.filter(({ fields }) => fields.includes("supplierReference"))) {
    if (pairsOf("constructeur").includes(column.pair)) continue;
    const referenced = new Set(pairsOf("supplierReference"));
    column.pair = pairsOf("constructeur").find((pair) => !referenced.has(pair)) ?? column.pair;
  }
}

/** Gives each column its fields: as the user says, else by its header, else by what it holds. Returns the warnings. */
export function mapColumns(columns: Column[], reading: Reading): string[] {
  for (const column of columns) column.pair = pairOf(column.header);
  const chosen = mapAsAsked(columns, reading);
  const mapped = () => distinct(columns.flatMap(({ fields }) => fields));
  const free = () => columns.filter((column) => !chosen.has(column) && column.fields.length === 0);
  mapByHeaders(free(), mapped(), reading);
  if (reading.as === "bom" && !mapped().includes("level")) mapOutline(columns, free());
  const warnings = mapped().includes("name") ? [] : mapMissingName(columns, free());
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
