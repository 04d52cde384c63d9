// The pages that were read from a content, and what is left to read of it.
import type { Kysely } from "kysely";
import { chunks, listed } from "../../../core/lists.js";
import { sentences, wordsOf } from "../../../core/text.js";
import { withHeaderCarried } from "../../../search/extraction/layout/continued-tables.js";
import type { Extracted } from "../../../search/extraction/pages.js";
import { insertAll } from "../../../store/bulk.js";
import type { Blob } from "../../../store/inventory-tables.js";
import type { RecordTables } from "../../../store/tables.js";

type Db = Kysely<RecordTables>;
export type BlobKey = Pick<Blob, "tenantId" | "hash">;

const PAGES_A_STATEMENT = 64;
/** In characters. A scan has at most a stamp or a footer of its own. */
const SHORTEST_OWN_TEXT = 200;

export const blobAt = (db: Db, { tenantId, hash }: BlobKey) =>
  db.selectFrom("blobs").selectAll().where("tenantId", "=", tenantId).where("hash", "=", hash).executeTakeFirst();

export const pagesOf = (db: Db, { tenantId, hash }: BlobKey) =>
  db.selectFrom("blobPages").where("tenantId", "=", tenantId).where("hash", "=", hash).orderBy("seq");

/** Each update is a new version of the text, which the search index then reads again. */
export const updateBlob = (db: Db, { tenantId, hash }: BlobKey, values: Partial<Blob>) =>
  db
    .updateTable("blobs")
    .set((column) => ({ ...values, textVersion: column("textVersion", "+", 1) }))
    .where("tenantId", "=", tenantId)
    .where("hash", "=", hash)
    .execute();

const removePages = (db: Db, { tenantId, hash }: BlobKey) =>
  db.deleteFrom("blobPages").where("tenantId", "=", tenantId).where("hash", "=", hash).execute();

/** For the document's `reason`. Each page gives its own in full. */
function summaryOf(troubled: { seq: number; problem?: string | null }[], pageCount: number): string | null {
  const [first] = troubled;
  if (!first) return null;
  if (pageCount === 1) return first.problem ?? null;
  if (troubled.length === 1) return `Page ${first.seq}: ${first.problem}`;
  return `Pages ${listed(troubled.map(({ seq }) => String(seq)))} were not read whole: each says why.`;
}

/** Replaces whatever text the content had. */
export async function storeText(db: Db, key: BlobKey, { pages, problem }: Extracted): Promise<void> {
  const { tenantId, hash } = key;
  const rows = pages.map(({ heading, text, problem = null, ocr = null }, index) => ({
    tenantId,
    hash,
    seq: index + 1,
    heading,
    text,
    problem,
    ocr,
  }));
  await removePages(db, key);
  for (const some of chunks(rows, PAGES_A_STATEMENT)) await insertAll(db, "blobPages", some);
  const waiting = rows.filter(({ ocr }) => ocr === "waiting");
  const hasScans = waiting.some(({ text }) => text.length < SHORTEST_OWN_TEXT);
  const troubled = rows.filter((row) => row.problem);
  await updateBlob(db, key, {
    pageCount: rows.length,
    problem,
    pageProblems: summaryOf(troubled, rows.length),
    waitsFor: hasScans ? "ocr" : waiting.length > 0 ? "pictures" : null,
    ocrDone: 0,
    ocrTotal: waiting.length,
  });
}

export interface Recognized {
  /** Undefined when OCR failed: the page then keeps the text that it had. */
  text?: string;
  problem?: string;
}

/** OCR gives the whole page again, but only the first reading could line its tables up with those of the page before. */
function withRecognized(stored: string, recognized: string): string {
  const keepsAll = stored.split("\n").every((line) => recognized.includes(line));
  if (keepsAll) return recognized.trim() === stored ? stored : recognized;
  const known = new Set(wordsOf(stored));
  const isNew = (line: string) =>
    line.startsWith("|") ? wordsOf(line).some((word) => !known.has(word)) : !stored.includes(line);
  return [stored, recognized.split("\n").filter(isNew).join("\n")].filter(Boolean).join("\n\n");
}

export async function storeRecognized(db: Db, key: BlobKey, seq: number, { text, problem }: Recognized) {
  const blob = await blobAt(db, key);
  const page = await pagesOf(db, key).selectAll().where("seq", "=", seq).executeTakeFirst();
  if (!blob || page?.ocr !== "waiting") return;
  const before = await pagesOf(db, key)
    .select("text")
    .where("seq", "=", seq - 1)
    .executeTakeFirst();
  const whole = withRecognized(page.text, withHeaderCarried(text ?? "", before?.text ?? ""));
  const addsWords = whole !== page.text;
  const said = problem ?? (whole ? null : "No text was recognised in it.");
  await db
    .updateTable("blobPages")
    .set({
      ...(addsWords ? { text: whole, ocr: "done" } : { ocr: null }),
      problem: sentences(page.problem, said) ?? null,
    })
    .where("tenantId", "=", key.tenantId)
    .where("hash", "=", key.hash)
    .where("seq", "=", seq)
    .execute();
  await updateBlob(db, key, { ocrDone: blob.ocrDone + 1 });
  if (blob.ocrDone + 1 === blob.ocrTotal) await endOcr(db, blob);
}

async function endOcr(db: Db, blob: Blob): Promise<void> {
  const troubled = await pagesOf(db, blob).select(["seq", "problem"]).where("problem", "is not", null).execute();
  if (await pagesOf(db, blob).select("seq").where("text", "!=", "").limit(1).executeTakeFirst()) {
    await updateBlob(db, blob, { waitsFor: null, pageProblems: summaryOf(troubled, blob.pageCount) });
  } else await storeText(db, blob, { pages: [], problem: troubled[0]?.problem ?? "It has no text." });
}
