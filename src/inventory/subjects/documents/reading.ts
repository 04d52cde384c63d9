import { parse } from "node:path";
import { z } from "zod";
import { invalid } from "../../../core/errors.js";
import { filled, firstOf, groupBy } from "../../../core/lists.js";
import { compareText } from "../../../core/text.js";
import { declareTool } from "../../../core/tool.js";
import type { Source } from "../../../search/indexing.js";
import { forKeys } from "../../../store/bulk.js";
import type { Attachment } from "../../../store/inventory-tables.js";
import type { Records } from "../../../store/store.js";
import { ANNOTATED_KINDS } from "../../kernel/kinds.js";
import { Reader } from "../../kernel/reader.js";
import { type InventoryTool, readTool, type Services } from "../../kernel/tool.js";
import { findAmong, recordId } from "../../search/find.js";
import { linesBelow, reachable } from "../structure/graph.js";
import { documentView, findDocument } from "./attaching.js";

const pagesOf = ({ db, tenantId }: Reader, hash: string) =>
  db.selectFrom("blobPages").select(["heading", "text"]).where("tenantId", "=", tenantId).where("hash", "=", hash);

/** The documents that have text, by content. The oldest comes first, and names the content in the index. */
async function searchable(reader: Reader, ownerIds?: Iterable<string>): Promise<Map<string, Attachment[]>> {
  const withText = reader
    .from("documents")
    .where(({ exists, selectFrom }) =>
      exists(
        selectFrom("blobs")
          .select("hash")
          .where("blobs.tenantId", "=", reader.tenantId)
          .whereRef("hash", "=", "contentHash")
          .where("pageCount", ">", 0),
      ),
    );
  const documents = await (ownerIds
    ? forKeys(ownerIds, (some) => withText.where("ownerId", "in", some).execute())
    : withText.execute());
  documents.sort((a, b) => compareText(a.createdAt, b.createdAt) || compareText(a.id, b.id));
  return groupBy(documents, ({ contentHash }) => contentHash);
}

/** The index follows the committed documents by itself, so a dry run, a clone or an undo never has to touch it. */
async function sourcesOf(records: Records, tenantId: string): Promise<Source[]> {
  const [{ passagesOfPages }, { readsAsMarkdown }] = await Promise.all([
    import("../../../search/extraction/pages.js"),
    import("../../../search/extraction/extract.js"),
  ]);
  const read = <T>(work: (reader: Reader) => Promise<T>) => records.read((db) => work(new Reader(db, tenantId)));
  return [...(await read(searchable))].map(([key, documents]) => {
    const { name, mediaType } = documents[0] as Attachment;
    return {
      key,
      signature: name,
      async load() {
        const pages = await read((reader) => pagesOf(reader, key).orderBy("seq").execute());
        const title = parse(name).name;
        return {
          hash: name,
          parse: () => ({ title, passages: passagesOfPages(pages, title, readsAsMarkdown(mediaType)) }),
        };
      },
    };
  });
}

const documentIndex = async ({ records, indexes }: Services, tenantId: string) =>
  (await indexes()).of(tenantId, () => sourcesOf(records, tenantId));

async function withAllItHolds(reader: Reader, itemId: string): Promise<Set<string>> {
  const { id } = await findAmong(reader, ANNOTATED_KINDS, itemId, "itemId");
  const starts = [id, ...(await reader.rows("entities", "siteId", [id])).map((machine) => machine.id)];
  return reachable(starts, await linesBelow(reader, starts));
}

export const searchDocuments: InventoryTool = (services) =>
  declareTool({
    name: "search_documents",
    description:
      "Finds the passages of attached manuals and notes that answer a question, with their page. itemId narrows it to an item or site and all that it holds.",
    effect: "read",
    toolset: "browse",
    input: z.strictObject({ query: z.string(), itemId: recordId.optional(), k: z.int().min(1).max(20).default(5) }),
    async execute({ query, itemId, k }, { caller: { tenantId } }) {
      const read = <T>(work: (reader: Reader) => Promise<T>) =>
        services.records.snapshot((db) => work(new Reader(db, tenantId)));
      const documents = await read(async (reader) =>
        searchable(reader, itemId ? await withAllItHolds(reader, itemId) : undefined),
      );
      if (documents.size === 0)
        return { mode: "keyword", hits: [], notice: "No searchable document is attached there." };

      const { hits, mode, notice } = await (await documentIndex(services, tenantId)).search(query, k, [
        ...documents.keys(),
      ]);
      const owners = await read((reader) =>
        reader.entities(hits.flatMap(({ key }) => documents.get(key) ?? []).map(({ ownerId }) => ownerId)),
      );
      return {
        mode,
        ...filled({ notice }),
        hits: hits.flatMap(({ key, page, section, score, excerpt }) => {
          const [first, ...copies] = (documents.get(key) ?? []).filter(({ ownerId }) => owners.has(ownerId));
          if (!first) return [];
          const elsewhere =
            copies.length > 0 &&
            firstOf(
              "alsoAttachedTo",
              copies.map(({ ownerId }) => owners.typed(ownerId)),
            );
          return {
            documentId: first.id,
            name: first.name,
            page,
            section,
            score,
            excerpt,
            attachedTo: owners.typed(first.ownerId),
            ...elsewhere,
          };
        }),
      };
    },
  });

export const readDocument = readTool({
  name: "read_document",
  description: "Reads the text of one page of an attached document.",
  input: z.strictObject({ documentId: recordId, page: z.int().min(1).default(1) }),
  async run({ documentId, page }, reader) {
    const document = await findDocument(reader, documentId);
    const { pageCount = 0, ...view } = await documentView(reader, document);
    if (pageCount === 0) return { ...view, pageCount, page, text: "" };
    if (page > pageCount) throw invalid(`page must be at most ${pageCount}, the length of "${document.name}"`);
    const { text } = await pagesOf(reader, document.contentHash).where("seq", "=", page).executeTakeFirstOrThrow();
    return { ...view, pageCount, page, text };
  },
});
