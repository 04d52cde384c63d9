import type { LocalFile } from "../../../core/files.js";
import { newId } from "../../../core/ids.js";
import { filled } from "../../../core/lists.js";
import { plural, sentences } from "../../../core/text.js";
import { consoleLink } from "../../../core/tool.js";
import type { Attachment, Blob, BlobPage, Entity } from "../../../store/inventory-tables.js";
import type { Entities, Reader } from "../../kernel/reader.js";
import type { UnitOfWork } from "../../kernel/unit-of-work.js";
import { blobsOf, bytesOfFile, bytesOfText, type Content, measure, storeBlob } from "./blobs.js";
import { mediaTypeOf } from "./media-types.js";
import { readAttachment } from "./readers.js";

/** A file that has been read once, outside any transaction. */
export type Prepared = Pick<Attachment, "name" | "mediaType" | "size" | "contentHash"> & Content;

export async function prepareFile({ name, path }: LocalFile, encoding?: string): Promise<Prepared> {
  const [bytes, mediaType] = [bytesOfFile(path), mediaTypeOf(name)];
  const extracted = await readAttachment({ name, mediaType }, { path, encoding });
  return { name, mediaType, bytes, ...(await measure(bytes)), extracted, encoding };
}

export async function prepareText(name: string, text: string): Promise<Prepared> {
  const { pagesOfText } = await import("../../../search/extraction/pages.js");
  const bytes = bytesOfText(text);
  const mediaType = mediaTypeOf(name) === "text/plain" ? "text/plain" : "text/markdown";
  return { name, mediaType, bytes, ...(await measure(bytes)), extracted: pagesOfText(text) };
}

/** The same file under the same name is attached once, so a retry does no harm. */
export async function attach(
  work: UnitOfWork,
  owner: Entity,
  { bytes, extracted, encoding, ...file }: Prepared,
): Promise<Attachment> {
  await storeBlob(work, file.contentHash, { bytes, extracted, encoding });
  const sameContent = await work.rows("documents", "contentHash", [file.contentHash]);
  const existing = sameContent.find(({ ownerId, name }) => ownerId === owner.id && name === file.name);
  if (existing) return existing;
  const document = { id: newId("doc"), ownerId: owner.id, ...file, createdAt: work.at };
  return work.insert("documents", document);
}

function stateOf({ pageCount = 0, problem, pageProblems, waitsFor, ocrDone = 0, ocrTotal = 0 }: Partial<Blob> = {}) {
  const isInOcr = waitsFor === "ocr" || waitsFor === "pictures";
  const status = waitsFor === "ocr" ? "ocr" : pageCount > 0 ? "indexed" : "unindexed";
  const waiting = isInOcr && `OCR has read ${ocrDone} of the ${plural(ocrTotal, "page")} that need it.`;
  const reason = sentences(waiting, problem, pageProblems);
  return { status, ...(isInOcr && { progress: { done: ocrDone, total: ocrTotal } }), pageCount, ...filled({ reason }) };
}

function viewOf(document: Attachment, owners: Entities, blobs: Map<string, Blob>) {
  const { id, ownerId, name, mediaType, size, contentHash, createdAt } = document;
  const attachedTo = owners.typed(ownerId);
  return { id, name, mediaType, size, ...stateOf(blobs.get(contentHash)), createdAt, attachedTo };
}

const WARNINGS = {
  waiting: "This page has a picture that OCR has not read yet.",
  done: "Read from a picture by OCR, so a digit may be wrong: check values against the original. [?] marks a doubtful word.",
};

/** What whoever repeats a page's text should know about it. */
export const cautionsOf = ({ ocr, problem }: Partial<Pick<BlobPage, "ocr" | "problem">> = {}) => ({
  ...(ocr === "done" && { ocr: true }),
  ...filled({ warning: ocr && WARNINGS[ocr], problem }),
});

export async function documentViews(reader: Reader, documents: Attachment[]) {
  const owners = await reader.entities(documents.map(({ ownerId }) => ownerId));
  const blobs = await blobsOf(reader, documents);
  return documents.map((document) => viewOf(document, owners, blobs));
}

export const documentLink = ({ channel }: Reader, id: string, page?: number | null) =>
  consoleLink(channel, `documents/${id}`, page ? { page: String(page) } : undefined);

export const documentView = async (reader: Reader, document: Attachment, page?: number) => ({
  ...viewOf(document, await reader.entities([document.ownerId]), await blobsOf(reader, [document])),
  ...documentLink(reader, document.id, page),
});

export const findDocument = (reader: Reader, id: string) =>
  reader.row("documents", id, "Document", "list_documents gives each id.");
