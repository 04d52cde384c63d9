import { extname } from "node:path";
import type { LocalFile } from "../../../core/files.js";
import { newId } from "../../../core/ids.js";
import { filled } from "../../../core/lists.js";
import { consoleLink } from "../../../core/tool.js";
import type { Extracted } from "../../../search/extraction/pages.js";
import type { Attachment, Blob, Entity } from "../../../store/inventory-tables.js";
import type { Entities, Reader } from "../../kernel/reader.js";
import type { UnitOfWork } from "../../kernel/unit-of-work.js";
import { type Bytes, blobsOf, bytesOfFile, bytesOfText, measure, storeBlob } from "./blobs.js";

const OFFICE = "application/vnd.openxmlformats-officedocument";

/** By the name's ending, never by what a client claims. No type that a browser would run is here. */
const MEDIA_TYPES = new Map([
  [".pdf", "application/pdf"],
  [".docx", `${OFFICE}.wordprocessingml.document`],
  [".xlsx", `${OFFICE}.spreadsheetml.sheet`],
  [".md", "text/markdown"],
  [".markdown", "text/markdown"],
  [".txt", "text/plain"],
  [".csv", "text/csv"],
  [".png", "image/png"],
  [".jpg", "image/jpeg"],
  [".jpeg", "image/jpeg"],
  [".webp", "image/webp"],
]);

export const mediaTypeOf = (name: string) => MEDIA_TYPES.get(extname(name).toLowerCase()) ?? "application/octet-stream";

/** A file that has been read once, outside any transaction. */
export interface Prepared extends Pick<Attachment, "name" | "mediaType" | "size" | "contentHash"> {
  bytes: Bytes;
  extracted: Extracted;
}

export async function prepareFile({ name, path }: LocalFile): Promise<Prepared> {
  const { extractText } = await import("../../../search/extraction/extract.js");
  const [bytes, mediaType] = [bytesOfFile(path), mediaTypeOf(name)];
  return { name, mediaType, bytes, ...(await measure(bytes)), extracted: await extractText(path, mediaType) };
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
  { bytes, extracted, ...file }: Prepared,
): Promise<Attachment> {
  await storeBlob(work, file.contentHash, bytes, extracted);
  const sameContent = await work.rows("documents", "contentHash", [file.contentHash]);
  const existing = sameContent.find(({ ownerId, name }) => ownerId === owner.id && name === file.name);
  if (existing) return existing;
  const document = { id: newId("doc"), ownerId: owner.id, ...file, createdAt: work.at };
  return work.insert("documents", document);
}

function viewOf(document: Attachment, owners: Entities, blobs: Map<string, Blob>) {
  const { id, ownerId, name, mediaType, size, contentHash, createdAt } = document;
  const { pageCount = 0, problem } = blobs.get(contentHash) ?? {};
  const status = pageCount > 0 ? "indexed" : "unindexed";
  const attachedTo = owners.typed(ownerId);
  return { id, name, mediaType, size, status, pageCount, ...filled({ reason: problem }), createdAt, attachedTo };
}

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
