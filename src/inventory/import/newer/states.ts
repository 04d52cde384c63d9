// The records of an export, as they were when it was made and as they are now.

import { sql } from "kysely";
import { distinct, groupBy } from "../../../core/lists.js";
import { fold } from "../../../core/text.js";
import type { Entity, Kind, Rows } from "../../../store/inventory-tables.js";
import type { Edit, OwnedTable, TableName } from "../../kernel/edits.js";
import { cell, editsOf, rowOf } from "../../kernel/edits.js";
import { historyOf, readEntry } from "../../kernel/history/entries.js";
import { codeOrName, isItem, isPart } from "../../kernel/kinds.js";
import { Entities, type Reader } from "../../kernel/reader.js";
import { changeInStamp } from "../../sheets/stamp.js";

const TABLES = ["supplies", "substitutes", "fieldValues", "stock", "lines"] as const satisfies OwnedTable[];
type Compared = (typeof TABLES)[number];

/** Some records at one time, with what they own and what they point at. */
export class State {
  readonly #rows = new Map<TableName, Map<string, Rows[Compared][]>>();

  constructor(readonly records: Entities) {}

  add<T extends Compared>(table: T, rows: Rows[T][]): void {
    this.#rows.set(
      table,
      groupBy(rows, ({ ownerId }) => ownerId),
    );
  }

  owned<T extends Compared>(table: T, ownerId: string): Rows[T][] {
    // `add` keeps each table's rows under its name.
    return (this.#rows.get(table)?.get(ownerId) ?? []) as Rows[T][];
  }

  /** As an export names it. */
  labelOf(id: string | null | undefined): string | null {
    if (!id || !this.records.has(id)) return null;
    const record = this.records.at(id);
    return isPart(record.kind) ? codeOrName(record) : this.records.pathOf(id);
  }
}

/** Where the history stood at an export. Undefined if that was not made from this plant. */
async function seqAt(reader: Reader, stamp: string): Promise<number | undefined> {
  const last = await historyOf(reader)
    .select(({ fn }) => fn.max("seq").as("seq"))
    .where(sql`"changeId"`, "=", changeInStamp(stamp) ?? "")
    .executeTakeFirst();
  return last?.seq ?? undefined;
}

/** Whether an export was made from this plant, which has changed since. */
export async function isStale(reader: Reader, stamp: string): Promise<boolean> {
  const seq = await seqAt(reader, stamp);
  return Boolean(seq && (await historyOf(reader).select("seq").where("seq", ">", seq).limit(1).executeTakeFirst()));
}

/** The first edit of each row since an export. */
async function firstEditsSince(reader: Reader, stamp: string): Promise<Edit[] | undefined> {
  const seq = await seqAt(reader, stamp);
  if (!seq) return undefined;
  const first = new Map<string, Edit>();
  for (let after: number | undefined = seq; after !== undefined; ) {
    const entries: { seq: number; edits: string }[] = await historyOf(reader)
      .select(["seq", "edits"])
      .where("seq", ">", after)
      .orderBy("seq")
      .limit(2000)
      .execute();
    for (const edit of entries.flatMap((entry) => readEntry(reader.schema, entry).edits))
      if (!first.has(rowOf(edit).id)) first.set(rowOf(edit).id, { ...edit, after: edit.before ? null : edit.after });
    after = entries.at(-1)?.seq;
  }
  return [...first.values()];
}

function rolledBack<T extends TableName>(table: T, present: Rows[T][], since: Edit[]): Rows[T][] {
  const edits = editsOf(since, table);
  const changedIds = new Set(edits.map((edit) => rowOf(edit).id));
  return [...present.filter(({ id }) => !changedIds.has(id)), ...distinct(edits.map(({ before }) => before))];
}

function withSites(records: Entity[]): Entities {
  const known = new Entities(records.map((record) => [record.id, record]));
  for (const record of records) if (record.kind === "site") known.above.set(record.id, record);
  return known;
}

export async function statesOf(reader: Reader, stamp: string, recordIds: string[]) {
  const since = await firstEditsSince(reader, stamp);
  if (!since) return undefined;
  const owned = [];
  for (const table of TABLES) {
    const present = await reader.owned(table, recordIds);
    owned.push({ table, present, past: rolledBack(table, present, since) });
  }
  const own = await reader.rows("entities", "id", recordIds);
  const targetIds = [
    ...rolledBack("entities", own, since)
      .concat(own)
      .flatMap((record) => reader.schema.targetsOf("entities", record)),
    ...owned.flatMap(({ table, present, past }) =>
      [...present, ...past].flatMap((row) => reader.schema.targetsOf(table, row)),
    ),
  ];
  const sites = await reader.from("entities").where("kind", "=", "site").execute();
  const records = [...own, ...sites, ...(await reader.rows("entities", "id", targetIds))];

  const [then, now] = [new State(withSites(rolledBack("entities", records, since))), new State(withSites(records))];
  for (const { table, present, past } of owned) {
    then.add(
      table,
      past.toSorted((a, b) => Number(cell(a, "rank")) - Number(cell(b, "rank"))),
    );
    now.add(table, present);
  }
  const labelled = [...then.records.values()].filter(({ kind }) => !isItem(kind));
  const idsByLabel = new Map(
    labelled.map(({ id, kind, category }) => [`${kind} ${category} ${fold(then.labelOf(id) ?? "")}`, id]),
  );
  /** The site, constructeur or model type that the export called so. */
  const idThen = (kind: Kind, label: string, category: Kind | null = null) =>
    idsByLabel.get(`${kind} ${category} ${fold(label)}`);
  return { then, now, idThen };
}

export type States = NonNullable<Awaited<ReturnType<typeof statesOf>>>;
