import { distinct } from "../../../core/lists.js";
import { quote } from "../../../core/text.js";
import { hasField } from "../../sheets/fields.js";
import { type Cell, isFilled, textOf } from "../../sheets/grid.js";
import { type Column, columnsFor, isFree, shown, type Table } from "./columns.js";
import type { Guess } from "./guessing.js";
import { keyOf, meaningOf } from "./headers.js";
import { placesOf } from "./levels.js";
import { valuesOf } from "./numbers.js";

const PARENT_ITEM = /\b(item|article|parent|pere|assembly|ensemble|product|produit|bom)\b/;

/** Whether `count` is filled just where `item` is, with one figure for each item. */
function countsItems(item: Column, count: Column): boolean {
  const pairs = item.values.map((cell, index) => `${textOf(cell)}\n${textOf(count.values[index])}`);
  return item.rows.join() === count.rows.join() && distinct(pairs).length === distinct(item.values.map(textOf)).length;
}

function fillDown({ grid, columns }: Table, { index, rows }: Column): void {
  const last = Math.max(...columns.map((column) => column.rows.at(-1) ?? 0));
  let above: Cell = "";
  for (const cells of grid.slice(rows[0], last + 1)) {
    const cell = cells[index];
    if (isFilled(cell)) above = cell;
    else if (cells.some(isFilled)) cells[index] = above;
  }
}

/** Some systems put what is made, and how many, to the left of its parts and on their first row only. */
export function withoutParentsQuantity(table: Table, guesses: Guess[]): Guess[] {
  const [made, used] = guesses.filter(({ field }) => field === "quantity").map(({ column }) => column);
  if (!made || !used) return guesses;
  const hasPartBetween = guesses.some(
    ({ field, column: { index } }) => ["name", "reference"].includes(field) && index > made.index && index < used.index,
  );
  const onTheLeft = table.columns.filter((column) => column.index < made.index && isFree(column));
  const item = onTheLeft.find((column) => PARENT_ITEM.test(keyOf(column.header)) && countsItems(column, made));
  const repeats = item && (distinct(item.values).length < used.values.length || used.values.length === 1);
  if (!hasPartBetween || !item || !repeats) return guesses;

  const isForOne = made.values.every((cell) => valuesOf(cell).includes(1));
  made.whyLeftOut = `It counts what column ${shown(item)} names, and column ${shown(used)} counts the parts.${isForOne ? "" : " Those quantities may be for that many, and are not divided."}`;
  const aboutParent = onTheLeft.filter(
    ({ rows }) => rows.length === made.rows.length && rows.length < used.rows.length,
  );
  const others = guesses.filter(({ column }) => column !== made && column !== item && !aboutParent.includes(column));
  if (distinct(item.values).length === 1) {
    item.whyLeftOut = `It names what the whole list is for, ${quote(textOf(item.values[0]))}.`;
    return others;
  }
  fillDown(table, item);
  const warning = `Column ${shown(item)} is read as the parent of its row, and of those below where it is empty.`;
  return [...others, { column: item, field: "parent", rank: 0, warning }];
}

function givesTree(table: Table, { header, values }: Column): boolean {
  const field = meaningOf(header, "bom")?.field;
  if (field === "level") {
    const places = placesOf(values.map(textOf));
    return places.every(({ problem }) => !problem) && places.some(({ parent }) => parent !== undefined);
  }
  const parts = new Set(columnsFor(table, "reference", "name").flatMap((column) => column.values.map(textOf)));
  return field === "parent" && values.some((cell) => parts.has(textOf(cell)));
}

/** In a parts list that is imported as parts, a quantity is what is fitted and not what is in stock. */
export function guardStock(table: Table): void {
  const { as } = table.reading;
  if (as === "bom" || !hasField(as, "stock")) return;
  const fieldInPartsList = ({ header }: Column) => meaningOf(header, "bom")?.field ?? "";
  const quantity = columnsFor(table, "stock").find(
    (column) => !column.isAsked && fieldInPartsList(column) === "quantity",
  );
  const signs = table.columns.filter(
    (column) =>
      isFree(column) && column.values.length > 0 && ["level", "parent", "machine"].includes(fieldInPartsList(column)),
  );
  const [sign] = signs;
  if (!quantity || !sign) return;
  const tree = signs.find((column) => givesTree(table, column));
  if (tree) {
    quantity.fields = [];
    quantity.whyLeftOut = `With column ${shown(tree)} this is a parts list, whose quantities are not stock: set \`as\` to bom.`;
  } else
    table.warn(
      `Column ${shown(quantity)} is read as the stock, though column ${shown(sign)} suggests a parts list. If it is one, set \`as\` to bom.`,
    );
}
