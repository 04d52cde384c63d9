import { chunks, distinct } from "../../core/lists.js";
import type { Progress } from "../../core/tool.js";
import { breathe } from "../../core/turns.js";
import { insertAll } from "../../store/bulk.js";
import type { Entity, FieldValue, Line, Supply } from "../../store/inventory-tables.js";
import { addEntries, removeEntries } from "../../store/token-index.js";
import { byRecord } from "../kernel/history-format.js";
import type { Reader } from "../kernel/reader.js";
import { cell, type TableName } from "../kernel/rows.js";
import { createdIn, type Edit, survivors } from "../kernel/unit-of-work.js";
import { codeOf, hasDigit, runsOf, singular, token, trigramsOf, words } from "./words.js";

/** Keeps an entry under PostgreSQL's limit of 1 MB for a tsvector. */
const MOST_TOKEN_BYTES = 800_000;

const SEARCHED: Partial<Record<TableName, string[]>> = {
  entities: ["name", "reference"],
  lines: ["name", "reference", "position", "serialNumber"],
  supplies: ["reference"],
  fieldValues: ["value", "unit"],
};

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

/** What finds one record. A link's overrides find its machine, since they hold for that machine only. */
export function entryOf(
  tenantId: string,
  entity: Entity,
  supplies: Supply[] = [],
  values: FieldValue[] = [],
  links: Line[] = [],
) {
  const references = distinct([entity, ...supplies, ...links].map(({ reference }) => reference));
  references.push(...distinct(links.map(({ serialNumber }) => serialNumber)));
  const texts = distinct([
    ...values.map(({ value, unit }) => `${value} ${unit ?? ""}`),
    ...links.flatMap(({ name, position }) => [name, position]),
  ]);
  const nameWords = distinct(words(entity.name).flatMap(withParts));
  const otherWords = distinct([...references, ...texts].flatMap(words).flatMap(withParts));
  // A part number is often written in a name too.
  const inText = [entity.name, ...texts].flatMap((text) => text.split(/\s/)).filter(hasDigit);
  const referenceCodes = distinct(references.map(codeOf)).filter(Boolean);
  const textCodes = distinct(inText.map(codeOf)).filter((code) => !referenceCodes.includes(code));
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

async function storedEntries(reader: Reader, ids: string[]) {
  const entities = [...(await reader.entities(ids)).values()];
  const supplies = await reader.ownedByEach("supplies", ids);
  const values = await reader.ownedByEach("fieldValues", ids);
  const links = await reader.ownedByEach(
    "lines",
    entities.filter(({ kind }) => kind === "machine").map(({ id }) => id),
  );
  return entities.map((entity) =>
    entryOf(reader.tenantId, entity, supplies.get(entity.id), values.get(entity.id), links.get(entity.id)),
  );
}

const newEntries = (tenantId: string, own: Edit[]) =>
  survivors(own, "entities").map((entity) => {
    const links = entity.kind === "machine" ? survivors(own, "lines") : [];
    return entryOf(tenantId, entity, survivors(own, "supplies"), survivors(own, "fieldValues"), links);
  });

/** Rewrites the entries of the records whose searchable text a change touched. */
export async function updateSearchIndex(reader: Reader, edits: Edit[]): Promise<void> {
  const { db, tenantId } = reader;
  const relevant = edits.filter(({ table, before, after }) =>
    SEARCHED[table]?.some((column) => cell(before, column) !== cell(after, column)),
  );
  const created = createdIn(edits);
  const vocabulary = new Set<string>();
  for (const groups of chunks(byRecord(relevant), 500)) {
    await breathe();
    const older = groups.flatMap(([id]) => (created.has(id) ? [] : id));
    const entries = [
      ...(await storedEntries(reader, older)),
      ...groups.flatMap(([id, own]) => (created.has(id) ? newEntries(tenantId, own) : [])),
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
    if (ids.length === 0) return;
    await addEntries(reader.db, await storedEntries(reader, ids));
    last = ids.at(-1) as string;
    count += ids.length;
    progress(`Indexing for search: ${count} records`);
  }
}
