import { createHash } from "node:crypto";
import { ToolError } from "../../../core/errors.js";
import { CHUNK_BYTES, chunksOfFile } from "../../../core/files.js";
import { distinct } from "../../../core/lists.js";
import type { Extracted } from "../../../search/extraction/pages.js";
import { forKeys } from "../../../store/bulk.js";
import type { Attachment, Blob } from "../../../store/inventory-tables.js";
import type { Records } from "../../../store/store.js";
import { isRestricted } from "../../kernel/demands.js";
import type { Edit } from "../../kernel/edits.js";
import { editsOf, rowOf } from "../../kernel/edits.js";
import type { Reader } from "../../kernel/reader.js";
import type { UnitOfWork } from "../../kernel/unit-of-work.js";
import { blobAt, pagesOf, storeText } from "./stored-text.js";

export const KEPT_DAYS = 30;

/** Bytes that can be read more than once, a chunk at a time. */
export type Bytes = () => AsyncIterable<Uint8Array> | Iterable<Uint8Array>;

export interface Content {
  bytes: Bytes;
  extracted: Extracted;
  /** The one that its sender named. */
  encoding?: string;
}

export const bytesOfText = (text: string): Bytes =>
  function* () {
    const all = Buffer.from(text);
    for (let start = 0; start < all.length; start += CHUNK_BYTES) yield all.subarray(start, start + CHUNK_BYTES);
  };

export const bytesOfFile =
  (path: string): Bytes =>
  () =>
    chunksOfFile(path);

export async function measure(bytes: Bytes): Promise<{ contentHash: string; size: number }> {
  const hash = createHash("sha256");
  let size = 0;
  for await (const chunk of bytes()) {
    hash.update(chunk);
    size += chunk.length;
  }
  return { contentHash: hash.digest("hex"), size };
}

export async function blobsOf({ db, tenantId }: Reader, documents: Attachment[]): Promise<Map<string, Blob>> {
  const blobs = await forKeys(
    documents.map(({ contentHash }) => contentHash),
    (hashes) =>
      db.selectFrom("blobs").selectAll().where("tenantId", "=", tenantId).where("hash", "in", hashes).execute(),
  );
  return new Map(blobs.map((blob) => [blob.hash, blob]));
}

/** A text is shared by every copy of its file and has no history, so no policy can judge its replacement. */
function refuseOtherText(stored: { text: string }[], { pages }: Extracted): void {
  if (stored.length === pages.length && stored.every(({ text }, index) => text === pages[index]?.text)) return;
  throw new ToolError(
    "FORBIDDEN_ROLE",
    "Permission denied: this file is already stored, and that encoding would change its text wherever it is attached. Leave out encoding, or ask a gestionnaire who is neither held nor confined to a site.",
  );
}

/** Content lives in the database, so that replicas need no shared disk and a backup has it all. */
export async function storeBlob(
  { db, tenantId, checkpoint, caller }: UnitOfWork,
  hash: string,
  { bytes, extracted, encoding }: Content,
): Promise<void> {
  const key = { tenantId, hash };
  const known = await blobAt(db, key);
  if (known) {
    // The same bytes may come again, with a name or an encoding that says how to read them.
    const readsBetter = known.pageCount === 0 || (encoding !== undefined && known.ocrTotal === 0);
    if (!readsBetter || extracted.pages.length === 0) return;
    if (known.pageCount > 0 && isRestricted(caller))
      return refuseOtherText(await pagesOf(db, key).select("text").execute(), extracted);
    return storeText(db, key, extracted);
  }
  await db
    .insertInto("blobs")
    .values({ ...key, pageCount: 0, textVersion: 0, ocrDone: 0, ocrTotal: 0 })
    .execute();
  await storeText(db, key, extracted);

  const stored = createHash("sha256");
  let seq = 0;
  for await (const chunk of bytes()) {
    stored.update(chunk);
    await db.insertInto("blobChunks").values({ tenantId, hash, seq: seq++, bytes: chunk }).execute();
    await checkpoint();
  }
  if (stored.digest("hex") !== hash)
    throw new ToolError("UNAVAILABLE", "The file changed while it was being read. Try again.");
}

export async function* readBlob(records: Records, tenantId: string, { contentHash, size }: Attachment) {
  for (let seq = 0, sent = 0; sent < size; seq++) {
    const { bytes } = await records.read((db) =>
      db
        .selectFrom("blobChunks")
        .select("bytes")
        .where("tenantId", "=", tenantId)
        .where("hash", "=", contentHash)
        .where("seq", "=", seq)
        .executeTakeFirstOrThrow(),
    );
    sent += bytes.length;
    yield bytes;
  }
}

/** Notes which content a change left without a document, and drops what has been so for longer than an undo may need it. */
export async function tendBlobs(work: UnitOfWork, edits: Edit[]): Promise<void> {
  const { db, tenantId, at } = work;
  const hashes = distinct(editsOf(edits, "documents").map((edit) => rowOf(edit).contentHash));
  if (hashes.length === 0) return;
  const used = new Set((await work.rows("documents", "contentHash", hashes)).map(({ contentHash }) => contentHash));
  for (const releasedAt of [null, at]) {
    await forKeys(
      hashes.filter((hash) => used.has(hash) === (releasedAt === null)),
      (some) =>
        db
          .updateTable("blobs")
          .set({ releasedAt })
          .where("tenantId", "=", tenantId)
          .where("hash", "in", some)
          .execute(),
    );
  }
  const oldest = new Date(Date.parse(at) - KEPT_DAYS * 86_400_000).toISOString();
  await db.deleteFrom("blobs").where("tenantId", "=", tenantId).where("releasedAt", "<", oldest).execute();
}
