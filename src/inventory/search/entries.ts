import { sql } from "kysely";
import { chunks, distinct, groupBy } from "../../core/lists.js";
import type { Progress } from "../../core/tool.js";
import { forKeys, insertAll } from "../../store/bulk.js";
import type { Entity } from "../../store/inventory-tables.js";
import { addEntries, removeEntries } from "../../store/token-index.js";
import type { AnyRow, ColumnOf, Edit, OwnedTable, TableName } from "../kernel/edits.js";
import { byRecord, cell, changesAny, createdIn, ownerIdOf, survivors } from "../kernel/edits.js";
import type { Reader } from "../kernel/reader.js";
import type { Schema } from "../kernel/schema.js";
import type { UnitOfWork } from "../kernel/unit-of-work.js";
import { codeOf, hasDigit, runsOf, singular, token, trigramsOf, words } from "./words.js";

/** Keeps an entry under PostgreSQL's limit of 1 MB for a tsvector. */
const MOST_TOKEN_BYTES = 800_000;

/** "m8x20" is also found by "m8" and by "20". */
function withParts(word: string): string[] {
  const runs = hasDigit(word) ? runsOf(word) : [];
  return runs.length > 1 ? [word, ...runs, runs.slice(0, 2).join("")] : [word];
}

function withinLimit(tokens: string[]): string {
  const all = distinct(tokens).join(" ");
  if (all.length * 4 < MOST_TOKEN_BYTES) return all;
  const kept = Buffer.from(all).subarray(0, MOST_TOKEN_BYTES).toString();
  return kept.length < all.length ? kept.slice(0, kept.lastIndexOf(" ")) : all;
}

/** The text that finds one record, besides its name. Its own reference comes first. */
interface Findable {
  references: string[];
  texts: string[];
}

function findableIn(schema: Schema, rows: { table: TableName; row: AnyRow }[]): Findable {
  const cellsOf = (part: keyof Findable) =>
    distinct(
      rows.flatMap(({ table, row }) => schema.of(table).search?.[part].map((column) => cell(row, column)) ?? []),
    ).map(String);
  return { references: cellsOf("references"), texts: cellsOf("texts") };
}

export function entryOf(tenantId: string, entity: Entity, { references, texts }: Findable) {
  const nameWords = distinct(words(entity.name).flatMap(withParts));
  const otherWords = distinct([...references, ...texts].flatMap(words).flatMap(withParts));
  // A part number is often written in a name too.
  const inText = [entity.name, ...texts].flatMap((text) => text.split(/\s/)).filter(hasDigit);
  const referenceCodes = distinct(references.map(codeOf)).filter(Boolean);
  const isReferenceCode = new Set(referenceCodes);
  const textCodes = distinct(inText.map(codeOf)).filter((code) => !isReferenceCode.has(code));
  const tokens = [
    token.place(tenantId, entity.kind),
    ...nameWords.map((word) => token.nameWord(singular(word))),
    ...referenceCodes.map(token.code),
    ...[...nameWords, ...otherWords].map((word) => token.word(singular(word))),
    ...[...referenceCodes, ...textCodes].flatMap(trigramsOf).map(token.trigram),
  ];
  return {
    tenantId,
    entityId: entity.id,
    kind: entity.kind,
    name: entity.name,
    reference: entity.reference,
    nameWords: nameWords.join(" "),
    otherWords: otherWords.join(" "),
    codes: `${referenceCodes.join(" ")} | ${textCodes.join(" ")}`,
    tokens: withinLimit(tokens),
  };
}

function searchedColumns<T extends TableName>(schema: Schema, table: T): ColumnOf<T>[] {
  const { references = [], texts = [] } = schema.of(table).search ?? {};
  return [...references, ...texts];
}

/** Most links have no override, and are not even read. */
async function findableRows(reader: Reader, table: OwnedTable, ownerIds: string[]) {
  const isFilled = searchedColumns(reader.schema, table).map((column) => sql`${sql.ref(column)} is not null`);
  if (isFilled.length === 0) return [];
  const hasText = sql<boolean>`(${sql.join(isFilled, sql` or `)})`;
  const rows = await forKeys(ownerIds, (ids) =>
    reader.from(table).where("ownerId", "in", ids).where(hasText).execute(),
  );
  return rows.map((row) => ({ table, row }));
}

async function storedEntries(reader: Reader, ids: string[]) {
  const entities = await reader.rows("entities", "id", ids);
  let rows: { table: TableName; row: AnyRow }[] = entities.map((row) => ({ table: "entities", row }));
  for (const table of reader.schema.ownedTables) rows = rows.concat(await findableRows(reader, table, ids));
  const rowsOf = groupBy(rows, ({ row }) => ownerIdOf(row));
  return entities.map((entity) =>
    entryOf(reader.tenantId, entity, findableIn(reader.schema, rowsOf.get(entity.id) ?? [])),
  );
}

/** For a record that these edits create. */
function newEntries({ tenantId, schema }: Reader, own: Edit[]) {
  const rows = schema.tables.flatMap((table) => survivors(own, table).map((row) => ({ table, row })));
  return survivors(own, "entities").map((entity) => entryOf(tenantId, entity, findableIn(schema, rows)));
}

/** Rewrites the entries of the records whose searchable text a change touched. */
export async function updateSearchIndex(work: UnitOfWork, edits: Edit[]): Promise<void> {
  const { db, tenantId, schema } = work;
  work.progress("Indexing for search");
  const relevant = edits.filter(
    (edit) =>
      changesAny(edit, searchedColumns(schema, edit.table)) ||
      (edit.table === "entities" && cell(edit.before, "name") !== cell(edit.after, "name")),
  );
  const created = createdIn(edits);
  const vocabulary = new Set<string>();
  for (const groups of chunks(byRecord(relevant), 500)) {
    await work.checkpoint();
    const older = groups.flatMap(([id]) => (created.has(id) ? [] : id));
    const entries = [
      ...(await storedEntries(work, older)),
      ...groups.flatMap(([id, own]) => (created.has(id) ? newEntries(work, own) : [])),
    ];
    await removeEntries(db, tenantId, older);
    await addEntries(db, entries);
    for (const { nameWords, otherWords } of entries) {
      for (const word of `${nameWords} ${otherWords}`.split(" ")) {
        if (word.length > 1 && !hasDigit(word)) vocabulary.add(word).add(singular(word));
      }
    }
  }
  // Words are never taken out: one that no entry uses any more simply finds nothing.
  await insertAll(
    db,
    "searchWords",
    [...vocabulary].map((word) => ({ tenantId, word })),
    "skip",
  );
}

/** For records that were copied in with their vocabulary. Each engine keeps entries in a form of its own. */
export async function indexWholeTenant(reader: Reader, progress: Progress): Promise<void> {
  const ordered = reader.from("entities").clearSelect().select("id").orderBy("id").limit(500);
  for (let last = "", count = 0; ; ) {
    const ids = (await ordered.where("id", ">", last).execute()).map(({ id }) => id);
    const lastId = ids.at(-1);
    if (lastId === undefined) return;
    await addEntries(reader.db, await storedEntries(reader, ids));
    last = lastId;
    count += ids.length;
    progress(`Indexing for search: ${count} records`);
  }
}
