// What the background queue does with one content: read it again, or recognise a few of its pages.
import { createWriteStream } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pipeline } from "node:stream/promises";
import { withDraft } from "../../../core/drafts.js";
import { sentences } from "../../../core/text.js";
import { couldNotBeRead } from "../../../search/extraction/extract.js";
import type { TextPage } from "../../../search/extraction/pages.js";
import { ParseFailure, ParserKilled, runIsolated } from "../../../search/isolation/run.js";
import type { Queries } from "../../../store/database.js";
import type { Attachment } from "../../../store/inventory-tables.js";
import type { Records } from "../../../store/store.js";
import type { RecordTables } from "../../../store/tables.js";
import { lockOf } from "../../kernel/supervision.js";
import { readBlob } from "./blobs.js";
import { readAttachment, readerOf } from "./readers.js";
import {
  type BlobKey,
  blobAt,
  pagesOf,
  type Recognized,
  storeRecognized,
  storeText,
  updateBlob,
} from "./stored-text.js";

const RECOGNIZER = new URL("../../../search/ocr/recognize.js", import.meta.url);
const OCR_LIMITS = { seconds: 180, megabytes: 1024 };
/** Then other files get their turn. */
const PAGES_A_TURN = 5;

const write = (records: Records, { tenantId }: BlobKey, work: Queries<RecordTables, unknown>) =>
  records.write(work, { lock: lockOf(tenantId) });

/** Gives `work` the content as a file, under a name that says how to read it. Nothing is done once it is deleted. */
async function withFile(records: Records, key: BlobKey, work: (document: Attachment, path: string) => Promise<void>) {
  const documents = await records.read((db) =>
    db
      .selectFrom("documents")
      .selectAll()
      .where("tenantId", "=", key.tenantId)
      .where("contentHash", "=", key.hash)
      .orderBy("createdAt")
      .orderBy("id")
      .execute(),
  );
  const document = documents.find(readerOf) ?? documents[0];
  if (!document) return;
  await withDraft(tmpdir(), "reading", async (folder) => {
    const path = join(folder, "file");
    await pipeline(readBlob(records, key.tenantId, document), createWriteStream(path));
    await work(document, path);
  });
}

const EARLIER_READING = "Its text is that of an earlier reading, which may have changed tables and signs.";

/** A page that could not be read this time, as on a busy machine, keeps the text that it had. */
const withNothingLost = (pages: TextPage[], earlier: { text: string }[]) =>
  pages.map((page, index) => {
    const text = earlier[index]?.text;
    return page.text === "" && page.problem && text ? { ...page, text, problem: EARLIER_READING } : page;
  });

export const readAgain = (records: Records, key: BlobKey, signal?: AbortSignal) =>
  withFile(records, key, async (document, path) => {
    const extracted = await readAttachment(document, { path }, signal);
    await write(records, key, async (db) => {
      const blob = await blobAt(db, key);
      if (blob?.waitsFor !== "reading") return;
      if (extracted.pages.length === 0 && blob.pageCount > 0)
        return updateBlob(db, key, { waitsFor: null, problem: sentences(EARLIER_READING, extracted.problem) });
      const earlier = await pagesOf(db, key).select("text").execute();
      return storeText(db, key, { ...extracted, pages: withNothingLost(extracted.pages, earlier) });
    });
  });

async function recognize(path: string, page: number, signal: AbortSignal): Promise<Recognized> {
  const run = () => runIsolated<Required<Recognized>>(RECOGNIZER, { path, page }, { limits: OCR_LIMITS, signal });
  try {
    // What killed the process may have had nothing to do with the page.
    const { text, problem } = await run().catch((error) =>
      error instanceof ParserKilled ? run() : Promise.reject(error),
    );
    return { text, problem };
  } catch (error) {
    if (error instanceof ParseFailure) return { problem: couldNotBeRead(error) };
    throw error;
  }
}

/** Each page is committed as it is read, so a kill loses at most one. */
export const recognizeSomePages = (records: Records, key: BlobKey, signal: AbortSignal, onPage: () => Promise<void>) =>
  withFile(records, key, async (_document, path) => {
    const waiting = await records.read((db) =>
      pagesOf(db, key).select("seq").where("ocr", "=", "waiting").limit(PAGES_A_TURN).execute(),
    );
    for (const { seq } of waiting) {
      const recognized = await recognize(path, seq, signal);
      await write(records, key, (db) => storeRecognized(db, key, seq, recognized));
      await onPage();
    }
  });
