import { distinct, groupBy, listed } from "../../../core/lists.js";
import { fold } from "../../../core/text.js";
import { isPaired, type SheetField } from "../../sheets/fields.js";
import { isNumeric, textOf } from "../../sheets/grid.js";
import { BadFile } from "../../sheets/problems.js";
import { mapAsAsked } from "./asked-columns.js";
import { type Column, columnsFor, isFree, isMostly, shown, type Table } from "./columns.js";
import { guessesFor } from "./guessing.js";
import { pairOf } from "./headers.js";
import { isOutline } from "./levels.js";
import { guardStock, withoutParentsQuantity } from "./parts-list-columns.js";
import { winnersAmong } from "./rivals.js";
import { pairColumns } from "./supplies.js";

function mapByHeaders(table: Table): void {
  // A row can have several constructeurs, so mapping one leaves room for more.
  const taken = new Set<SheetField>(table.columns.flatMap(({ fields }) => fields.filter((field) => !isPaired(field))));
  const guesses = withoutParentsQuantity(table, guessesFor(table)).filter(({ field }) => !taken.has(field));
  const byField = groupBy(guesses, ({ field, column }) => fold(field) + (isPaired(field) ? column.pair : ""));
  const refusals: unknown[] = [];
  const winners = [...byField.values()].flatMap((rivals) => {
    try {
      return winnersAmong(table, rivals, guesses);
    } catch (error) {
      // The other fields still get their columns, so that the refusal leaves only this one to choose.
      refusals.push(error);
      return [];
    }
  });
  for (const { column, field, warning } of winners) {
    column.fields.push(field);
    if (warning) table.warn(warning);
  }
  if (refusals.length > 0) throw refusals[0];
}

/** A column that runs 1, 1.1, 1.2, 2 gives the levels, even under a header such as "Id". */
function mapOutline(table: Table): void {
  const positions = columnsFor(table, "position").filter(({ isAsked }) => !isAsked);
  const candidates = [...table.columns.filter(isFree), ...columnsFor(table, "id"), ...positions];
  const numbering = candidates.find(({ values }) => isOutline(values.map(textOf)));
  if (numbering) numbering.fields = ["level"];
}

/** Levels and parents each give a tree, and one is enough. */
function keepOneTree(table: Table): void {
  const [level] = columnsFor(table, "level");
  const [parent] = columnsFor(table, "parent");
  if (!level || !parent || parent.values.length === 0) return;
  const prefersParent = level.values.length === 0 || (parent.isAsked && !level.isAsked);
  const [winner, loser] = prefersParent ? [parent, level] : [level, parent];
  loser.fields = [];
  loser.whyLeftOut = `Column ${shown(winner)} gives the tree.`;
}

const isNamelike = ({ header, values }: Column) =>
  header !== "" && !isMostly(values, isNumeric) && distinct(values).length > values.length * 0.8;

/** For a table where no header says "name". */
function mapMissingName({ columns, warn }: Table): void {
  const description = columns.find(({ fields }) => fields.includes("description"));
  if (description) {
    description.fields = description.fields.map((field) => (field === "description" ? "name" : field));
    return;
  }
  // Rows that say which record they are need no name.
  if (columns.some(({ fields }) => fields.includes("id") || fields.includes("reference"))) return;
  const [only, other] = columns.filter(isFree).filter(isNamelike);
  if (!only || other)
    throw new BadFile(
      "WHICH_COLUMN",
      `no column is clearly the name. Choose one of ${listed(columns.map(shown))} with \`map\`, as COLUMN=name`,
    );
  only.fields.push("name");
  warn(`Column ${shown(only)} is read as the name, since no header says so. \`map\` chooses another.`);
}

/** Names that step to the right with their level stand under one merged header, and a row fills one of the steps. */
function extendNames(columns: Column[]): void {
  let named = new Set<number>();
  const isNextStep = (column: Column) =>
    named.size > 0 && !column.header && isFree(column) && !column.rows.some((row) => named.has(row));
  for (const column of columns) {
    if (column.fields.includes("name")) named = new Set(column.rows);
    else if (isNextStep(column)) {
      column.fields.push("name");
      for (const row of column.rows) named.add(row);
    } else named = new Set();
  }
}

/** Gives each column its fields: as the user says, else by its header, else by what it holds. */
export function mapColumns(table: Table): void {
  const { columns, reading, isExport } = table;
  for (const column of columns) column.pair = pairOf(column.header);
  mapAsAsked(table);
  mapByHeaders(table);
  if (!isExport) {
    if (reading.as === "bom" && columnsFor(table, "level").length === 0) mapOutline(table);
    keepOneTree(table);
    guardStock(table);
  }
  if (columnsFor(table, "name").length === 0) mapMissingName(table);
  extendNames(columns);
  pairColumns(table);
}
