import { invalid } from "../../core/errors.js";
import { distinct, groupBy } from "../../core/lists.js";
import { fold } from "../../core/text.js";
import type { Entity, Line, Rows } from "../../store/inventory-tables.js";
import type { TableName } from "../kernel/edits.js";
import { ownerIdOf } from "../kernel/edits.js";
import type { Entities, Reader } from "../kernel/reader.js";
import type { ExportCells } from "../kernel/table.js";
import { findExactly } from "../search/find.js";
import { FIELDS, kindOf, type Subject } from "../sheets/fields.js";
import { MOST_ROWS } from "../sheets/limits.js";
import { linesBelow } from "../subjects/structure/graph.js";
import { filledLines } from "../subjects/structure/lines.js";

export interface Export {
  headers: string[];
  rows: ExportCells[];
}

const tooMany = () => invalid(`an export has at most ${MOST_ROWS.toLocaleString("en")} rows, as an import does`);

/** What one table gives to the lines of each of these records. */
async function cellsFrom<T extends TableName>(
  reader: Reader,
  table: T,
  rows: Rows[T][],
): Promise<Map<string, ExportCells[]>> {
  const { schema } = reader;
  const exported = schema.of(table).export;
  if (!exported) return new Map();
  const known = await reader.entities(rows.flatMap((row) => schema.targetsOf(table, row)));
  const linesOf = (own: Rows[T][]) => (exported.as === "lines" ? own.map((row) => [row]) : [own]);
  return new Map(
    [...groupBy(rows, ownerIdOf)].map(([id, own]) => [id, linesOf(own).map((line) => exported.cellsOf(line, known))]),
  );
}

const tablesExportedAs = ({ schema }: Reader, as: "cells" | "lines") =>
  schema.ownedTables.filter((table) => schema.of(table).export?.as === as);

/** Gives each record's cells, and the headers that its constructeurs and custom fields add to the usual ones. */
async function describe(reader: Reader, entities: Entity[], as: Subject) {
  const rowOf = new Map([...(await cellsFrom(reader, "entities", entities))].map(([id, [cells = {}]]) => [id, cells]));
  // Two spellings of one field share a column.
  const headers = new Map<string, string>(FIELDS[as].map((field) => [fold(field), field]));
  for (const table of tablesExportedAs(reader, "cells")) {
    for (const [id, [cells = {}]] of await cellsFrom(reader, table, await reader.owned(table, rowOf.keys()))) {
      const row = rowOf.get(id) ?? {};
      for (const [given, value] of Object.entries(cells)) {
        const header = headers.get(fold(given)) ?? given;
        headers.set(fold(given), header);
        row[header] = value;
      }
    }
  }
  const further = [...headers.values()].slice(FIELDS[as].length);
  const isCustom = (header: string) => header.startsWith("field:");
  return { rowOf, further: [...further.filter((header) => !isCustom(header)), ...further.filter(isCustom).sort()] };
}

/** A part that is stocked on several sites has a row for each. */
async function flatList(reader: Reader, as: Subject): Promise<Export> {
  const entities = await reader
    .from("entities")
    .where("kind", "=", kindOf(as))
    .orderBy("nameKey")
    .orderBy("id")
    .limit(MOST_ROWS + 1)
    .execute();
  if (entities.length > MOST_ROWS) throw tooMany();
  const { rowOf, further } = await describe(reader, entities, as);
  const linesOf: Map<string, ExportCells[]>[] = [];
  for (const table of tablesExportedAs(reader, "lines"))
    linesOf.push(await cellsFrom(reader, table, await reader.owned(table, rowOf.keys())));
  const rows = [...rowOf].flatMap(([id, row]) => {
    const lines = linesOf.flatMap((ofTable) => ofTable.get(id) ?? []);
    return lines.length > 0 ? lines.map((cells) => ({ ...row, ...cells })) : [row];
  });
  if (rows.length > MOST_ROWS) throw tooMany();
  return { headers: [...FIELDS[as], ...further], rows };
}

/** Depth first. With `once`, an assembly's parts are listed only where it first appears. Undefined past the limit. */
function outline(machines: Entity[], lines: Line[], items: Entities, once: boolean) {
  const linesOf = groupBy(
    filledLines(lines).sort((a, b) => b.rank - a.rank),
    ({ ownerId }) => ownerId,
  );
  const waiting = machines.toReversed().map(({ id }) => ({ id, level: 0, quantity: "1" }));
  const places: typeof waiting = [];
  for (let place = waiting.pop(); place; place = waiting.pop()) {
    if (places.push(place) > MOST_ROWS) return undefined;
    for (const { itemId, quantity } of linesOf.get(place.id) ?? [])
      waiting.push({ id: items.at(itemId).id, level: place.level + 1, quantity });
    if (once) linesOf.delete(place.id);
  }
  return places;
}

async function partsList(reader: Reader, machine: string | undefined): Promise<Export> {
  const machines = machine
    ? [await findExactly(reader, ["machine"], machine, "machine")]
    : await reader.from("entities").where("kind", "=", "machine").orderBy("nameKey").orderBy("id").execute();
  const lines = await linesBelow(
    reader,
    machines.map(({ id }) => id),
  );
  const items = await reader.entities(lines.map(({ itemId }) => itemId));
  const places = outline(machines, lines, items, false) ?? outline(machines, lines, items, true);
  if (!places) throw tooMany();
  const { rowOf, further } = await describe(reader, [...machines, ...items.values()], "bom");
  const own = FIELDS.bom.filter((field) => !["stock", "bin", "minimum", "machine"].includes(field));
  return {
    headers: distinct(["level", "id", "type", "name", "reference", "quantity", ...own, ...further]),
    rows: places.map(({ id, level, quantity }) => ({ ...rowOf.get(id), level: String(level), quantity })),
  };
}

export const exportRows = (reader: Reader, as: Subject, machine: string | undefined) =>
  as === "bom" ? partsList(reader, machine) : flatList(reader, as);
