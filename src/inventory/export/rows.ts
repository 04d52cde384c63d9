import { now } from "../../core/dates.js";
import { invalid } from "../../core/errors.js";
import { filled, groupBy, keysOf } from "../../core/lists.js";
import type { Entity, FieldValue, Line, Rows } from "../../store/inventory-tables.js";
import type { TableName } from "../kernel/edits.js";
import { ownerIdOf } from "../kernel/edits.js";
import { historyOf } from "../kernel/history/entries.js";
import type { Reader } from "../kernel/reader.js";
import type { ExportCells } from "../kernel/table.js";
import { findExactly } from "../search/find.js";
import { CATALOGUE_FIELDS, kindOf, type Subject } from "../sheets/fields.js";
import { MOST_ROWS } from "../sheets/limits.js";
import { stampText } from "../sheets/stamp.js";
import { linesBelow } from "../subjects/structure/graph.js";
import { filledLines } from "../subjects/structure/lines.js";
import { arrangeColumns, columnOf } from "./columns.js";
import { rowLimit, type Spreadsheet } from "./spreadsheet.js";

const tooMany = () => invalid(rowLimit());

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

/** Gives each record's cells. */
async function describe(reader: Reader, entities: Entity[]): Promise<Map<string, ExportCells>> {
  const rowOf = new Map([...(await cellsFrom(reader, "entities", entities))].map(([id, [cells = {}]]) => [id, cells]));
  for (const table of tablesExportedAs(reader, "cells")) {
    for (const [id, [cells = {}]] of await cellsFrom(reader, table, await reader.owned(table, rowOf.keys())))
      Object.assign(rowOf.get(id) ?? {}, filled(cells));
  }
  return rowOf;
}

/** A part that is stocked on several sites has a row for each. */
async function flatList(reader: Reader, as: Subject): Promise<ExportCells[]> {
  const entities = await reader
    .from("entities")
    .where("kind", "=", kindOf(as))
    .orderBy("sortKey")
    .orderBy("id")
    .limit(MOST_ROWS + 1)
    .execute();
  if (entities.length > MOST_ROWS) throw tooMany();
  const rowOf = await describe(reader, entities);
  const linesOf: Map<string, ExportCells[]>[] = [];
  for (const table of tablesExportedAs(reader, "lines"))
    linesOf.push(await cellsFrom(reader, table, await reader.owned(table, rowOf.keys())));
  const rows = [...rowOf].flatMap(([id, row]) => {
    const lines = linesOf.flatMap((ofTable) => ofTable.get(id) ?? []);
    return lines.length > 0 ? lines.map((cells) => ({ ...row, ...cells })) : [row];
  });
  if (rows.length > MOST_ROWS) throw tooMany();
  return rows;
}

/** Depth first. With `once`, an assembly's parts are listed only where it first appears. Undefined past the limit. */
function outline(machines: Entity[], lines: Line[], once: boolean) {
  const linesOf = groupBy(
    filledLines(lines).sort((a, b) => b.rank - a.rank),
    ({ ownerId }) => ownerId,
  );
  const waiting: { id: string; level: number; line?: Line }[] = machines
    .toReversed()
    .map(({ id }) => ({ id, level: 0 }));
  const places: typeof waiting = [];
  for (let place = waiting.pop(); place; place = waiting.pop()) {
    if (places.push(place) > MOST_ROWS) return undefined;
    for (const line of linesOf.get(place.id) ?? []) waiting.push({ id: line.itemId, level: place.level + 1, line });
    if (once) linesOf.delete(place.id);
  }
  return places;
}

/** A row shows what the machine's page shows. Where that is the link's own, the catalogue's goes in a column beside. */
function linkCells(link: Line, item: ExportCells, nameplate: FieldValue[] = []): ExportCells {
  const overridden = keysOf(CATALOGUE_FIELDS).filter((field) => link[field] !== null);
  return {
    ...filled({ position: link.position, serialNumber: link.serialNumber, overrides: overridden.join(" ") || null }),
    ...Object.fromEntries(
      overridden.flatMap((field) => [
        [field, link[field]],
        [CATALOGUE_FIELDS[field], item[field]],
      ]),
    ),
    ...Object.fromEntries(nameplate.map(({ name, value }) => [`nameplate:${name}`, value])),
  };
}

async function partsList(reader: Reader, machine: string | undefined): Promise<ExportCells[]> {
  const machines = machine
    ? [await findExactly(reader, ["machine"], machine, "machine")]
    : await reader.from("entities").where("kind", "=", "machine").orderBy("sortKey").orderBy("id").execute();
  const lines = await linesBelow(
    reader,
    machines.map(({ id }) => id),
  );
  const items = await reader.entities(lines.map(({ itemId }) => itemId));
  const places = outline(machines, lines, false) ?? outline(machines, lines, true);
  if (!places) throw tooMany();
  const rowOf = await describe(reader, [...machines, ...items.values()]);
  const nameplates = groupBy(
    await reader.owned(
      "fieldValues",
      machines.map(({ id }) => id),
    ),
    ({ linkId }) => linkId,
  );
  return places.map(({ id, level, line }) => {
    const item = rowOf.get(id) ?? {};
    return {
      ...item,
      level: String(level),
      quantity: line?.quantity ?? "1",
      ...(line && linkCells(line, item, nameplates.get(line.id))),
    };
  });
}

export async function exportRows(reader: Reader, as: Subject, machine: string | undefined): Promise<Spreadsheet> {
  const last = await historyOf(reader).select("changeId").orderBy("seq", "desc").limit(1).executeTakeFirst();
  const exportedAt = stampText(now(), last?.changeId);
  const rows = await (as === "bom" ? partsList(reader, machine) : flatList(reader, as));
  for (const row of rows) row.exportedAt = exportedAt;
  return { columns: arrangeColumns(rows, as).map(columnOf), rows };
}
