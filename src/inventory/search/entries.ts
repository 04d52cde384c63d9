import { sql } from "kysely";
import { chunks, distinct, groupBy } from "../../core/lists.js";
import { forKeys, insertAll } from "../../store/bulk.js";
import type { Entity } from "../../store/inventory-tables.js";
import { addEntries, removeEntries, storedTokens } from "../../store/token-index.js";
import type { AnyRow, ColumnOf, Edit, OwnedTable, TableName } from "../kernel/edits.js";
import { byRecord, cell, changesAny, createdIn, isMoved, ownerIdOf, survivors } from "../kernel/edits.js";
import type { Reader } from "../kernel/reader.js";
import type { Schema } from "../kernel/schema.js";
import type { UnitOfWork } from "../kernel/unit-of-work.js";
import { listOfPhrases, phraseOf } from "./phrases.js";
import {
  binsIn,
  codeOf,
  gramsOf,
  hasDigit,
  joinedCompounds,
  LONGEST_CODE,
  runsOf,
  singular,
  token,
  words,
} from "./words.js";

/** "m8x20" is also found by "m8" and by "20". */
function withParts(word: string): string[] {
  const runs = hasDigit(word) ? runsOf(word) : [];
  return runs.length > 1 ? [word, ...runs, runs.slice(0, 2).join("")] : [word];
}

/** The text that finds one record, besides its name. Its own reference comes first. */
type Findable = Record<(typeof SEARCHED)[number], string[]>;

const SEARCHED = ["references", "texts", "related", "bins", "stockedAt"] as const;

interface RowOfTable {
  table: TableName;
  row: AnyRow;
}

function findableIn(schema: Schema, rows: RowOfTable[]): Findable {
  const cellsIn = ({ table, row }: RowOfTable, part: keyof Findable) =>
    schema.of(table).search?.[part]?.flatMap((column) => cell(row, column) ?? []) ?? [];
  const cellsOf = (part: keyof Findable) => distinct(rows.flatMap((row) => cellsIn(row, part))).map(String);
  return {
    references: cellsOf("references"),
    // A value and its unit are one text.
    texts: distinct(rows.map((row) => cellsIn(row, "texts").join(" "))).filter(Boolean),
    related: cellsOf("related"),
    bins: cellsOf("bins"),
    stockedAt: cellsOf("stockedAt"),
  };
}

const searchWordsOf = (text: string) => [...words(text).flatMap(withParts), ...joinedCompounds(text)];

function ownAndFittedTexts(schema: Schema, rows: RowOfTable[]) {
  const byFitted = groupBy(rows, ({ table, row }) => schema.of(table).search?.isOfFittedPart?.(row) ?? false);
  function textsOf(isFitted: boolean): string[] {
    const { references, texts } = findableIn(schema, byFitted.get(isFitted) ?? []);
    return [...references, ...texts];
  }
  return { own: textsOf(false), fitted: textsOf(true) };
}

function entryOf({ tenantId, schema }: Reader, entity: Entity, rows: RowOfTable[]) {
  const { references, texts, related, bins, stockedAt } = findableIn(schema, rows);
  const { own, fitted } = ownAndFittedTexts(schema, rows);
  const nameWords = distinct(searchWordsOf(entity.name));
  const otherWords = distinct(own.flatMap(searchWordsOf));
  const binWords = bins.flatMap(binsIn).map(words);
  // A part number is often written in a name too.
  const inText = [entity.name, ...texts].flatMap((text) => text.split(/\s/)).filter(hasDigit);
  const referenceCodes = distinct(references.map(codeOf)).filter(Boolean);
  const isReferenceCode = new Set(referenceCodes);
  const textCodes = distinct(inText.map(codeOf)).filter((code) => !isReferenceCode.has(code));
  const ownCode = codeOf(entity.reference ?? "");
  const nameForms = nameWords.map(singular);
  const isSurrounding = entity.kind === "site" || entity.kind === "constructeur";
  // The last are the first to go from an entry that is too large.
  const tokens = [
    token.kind(entity.kind),
    ...nameForms.map(token.nameWord),
    ...(isSurrounding ? nameForms.map(token.surroundingWord) : []),
    token.nameCode(codeOf(entity.name)),
    ...gramsOf(ownCode).map(token.gram),
    ...(ownCode.length === LONGEST_CODE ? [token.longReference] : []),
    ...stockedAt.map(token.stockedAt),
    ...referenceCodes.map(token.code),
    ...related.map(token.related),
    ...binWords.flat().map(token.binWord),
    ...[...nameForms, ...[...otherWords, ...fitted.flatMap(searchWordsOf)].map(singular)].map(token.word),
    ...[...referenceCodes.filter((code) => code !== ownCode), ...textCodes].flatMap(gramsOf).map(token.gram),
  ];
  return {
    tenantId,
    entityId: entity.id,
    kind: entity.kind,
    name: entity.name,
    reference: entity.reference,
    nameWords: nameWords.join(" "),
    otherWords: otherWords.join(" "),
    phrases: listOfPhrases(own.map(phraseOf).filter((phrase) => phrase.includes(" "))),
    fittedPhrases: listOfPhrases([...fitted, ...fitted.flatMap(joinedCompounds)].map(phraseOf)),
    codes: `${referenceCodes.join(" ")} | ${textCodes.join(" ")}`,
    relatedIds: related.join(" "),
    bins: binWords.map((bin) => bin.join(" ")).join(","),
    tokens: storedTokens(tenantId, tokens),
  };
}

function searchedColumns<T extends TableName>(schema: Schema, table: T): ColumnOf<T>[] {
  return SEARCHED.flatMap((part) => schema.of(table).search?.[part] ?? []);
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

export async function storedEntries(reader: Reader, ids: string[]) {
  const entities = await reader.rows("entities", "id", ids);
  let rows: RowOfTable[] = entities.map((row) => ({ table: "entities", row }));
  for (const table of reader.schema.ownedTables) rows = rows.concat(await findableRows(reader, table, ids));
  const rowsOf = groupBy(rows, ({ row }) => ownerIdOf(row));
  return entities.map((entity) => entryOf(reader, entity, rowsOf.get(entity.id) ?? []));
}

/** For a record that these edits create. */
function newEntries(reader: Reader, own: Edit[]) {
  const rows = reader.schema.tables.flatMap((table) => survivors(own, table).map((row) => ({ table, row })));
  return survivors(own, "entities").map((entity) => entryOf(reader, entity, rows));
}

type NewEntry = ReturnType<typeof entryOf>;

const vocabularyOf = (entries: NewEntry[]) =>
  entries
    .flatMap(({ nameWords, otherWords, fittedPhrases }) => `${nameWords} ${otherWords} ${fittedPhrases}`.split(" "))
    .filter((word) => word.length > 1 && !hasDigit(word));

/** Words are never taken out: one that no entry uses any more simply finds nothing. */
function addToVocabulary({ db, tenantId }: Reader, all: Iterable<string>): Promise<void> {
  const forms = distinct(distinct(all).flatMap((word) => [word, singular(word)]));
  return insertAll(
    db,
    "searchWords",
    forms.map((word) => ({ tenantId, word })),
    "skip",
  );
}

export async function reindex(reader: Reader, ids: string[]): Promise<void> {
  const entries = await storedEntries(reader, ids);
  await removeEntries(reader.db, reader.tenantId, ids);
  await addEntries(reader.db, entries);
  await addToVocabulary(reader, vocabularyOf(entries));
}

/** A row that moves leaves one record and joins another. */
const byOwnerOnEachSide = (edit: Edit): Edit[] =>
  isMoved(edit)
    ? [
        { ...edit, after: null },
        { ...edit, before: null },
      ]
    : [edit];

/** Rewrites the entries of the records whose searchable text a change touched. */
export async function updateSearchIndex(work: UnitOfWork, edits: Edit[]): Promise<void> {
  const { db, tenantId, schema } = work;
  work.progress("Indexing for search");
  const columnsOf = new Map(schema.tables.map((table) => [table, searchedColumns(schema, table)]));
  const relevant = edits
    .flatMap(byOwnerOnEachSide)
    .filter(
      (edit) =>
        changesAny(edit, columnsOf.get(edit.table) ?? []) ||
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
    for (const word of vocabularyOf(entries)) vocabulary.add(word);
  }
  await addToVocabulary(work, vocabulary);
}
