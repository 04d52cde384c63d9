import { parse } from "node:path";
import { z } from "zod";
import type { Budget } from "../../../core/budget.js";
import { byId, filled, firstOf, groupBy, SHOWN } from "../../../core/lists.js";
import { compareText, plural, sentences } from "../../../core/text.js";
import type { WorkerJob } from "../../../core/workers.js";
import type { Source } from "../../../search/indexing.js";
import type { Hit } from "../../../search/passage-index.js";
import { forKeys } from "../../../store/bulk.js";
import type { Entity } from "../../../store/inventory-tables.js";
import { ANNOTATED_KINDS } from "../../kernel/kinds.js";
import type { Kernel } from "../../kernel/pipeline.js";
import type { Reader, Understood } from "../../kernel/reader.js";
import type { Services } from "../../kernel/tool.js";
import { inventoryTool, readPlant } from "../../kernel/tool.js";
import { findAmong, recordId } from "../../search/find.js";
import { sitesUnder } from "../../search/sites.js";
import { allAt, linesBelow, reachable } from "../structure/graph.js";
import { cautionsOf, documentLink } from "./attaching.js";
import { readerOf } from "./readers.js";
import { pagesOf } from "./stored-text.js";

/** About how much text a page has. */
const PAGE_BYTES = 4000;

type By = "ownerId" | "contentHash";

/** The documents that have text. The oldest comes first, and names its content in the index. */
async function withText(reader: Reader, keys?: Iterable<string>, by: By = "ownerId") {
  const query = reader.db
    .selectFrom("documents")
    .innerJoin("blobs", (join) =>
      join.onRef("blobs.tenantId", "=", "documents.tenantId").onRef("hash", "=", "contentHash"),
    )
    .select(["id", "name", "mediaType", "contentHash", "createdAt", "pageCount", "textVersion", "waitsFor"])
    .where("documents.tenantId", "=", reader.tenantId)
    .where("pageCount", ">", 0);
  const documents = await (keys ? forKeys(keys, (some) => query.where(by, "in", some).execute()) : query.execute());
  return documents.sort((a, b) => compareText(a.createdAt, b.createdAt) || compareText(a.id, b.id));
}

/** The index follows the committed documents by itself, so a dry run, a clone or an undo never has to touch it. */
async function sourcesOf(kernel: Kernel, tenantId: string, budget?: Budget): Promise<Source[]> {
  const { passagesOfPages } = await import("../../../search/extraction/pages.js");
  const caller = { tenantId };
  const documents = await readPlant(kernel, { caller, budget }, (reader) => withText(reader));
  const oldestOfEach = new Map(documents.toReversed().map((document) => [document.contentHash, document]));
  return [...oldestOfEach.values()].map((document) => {
    const { contentHash: hash, name, pageCount, textVersion } = document;
    const signature = `${textVersion} ${name}`;
    async function load() {
      const pages = await kernel.records.read((db) =>
        pagesOf(db, { tenantId, hash }).select(["heading", "text"]).execute(),
      );
      const [title, isMarkdown] = [parse(name).name, readerOf(document)?.givesMarkdown ?? false];
      return { hash: signature, parse: () => ({ title, passages: passagesOfPages(pages, title, isMarkdown) }) };
    }
    return { key: hash, signature, size: pageCount * PAGE_BYTES, load };
  });
}

export const documentIndex = async (services: Services, tenantId: string) =>
  (await services.indexes()).of({ tenantId }, (budget) => sourcesOf(services, tenantId, budget));

export async function withAllItHolds(reader: Reader, { id, kind }: Entity): Promise<Set<string>> {
  return kind === "site"
    ? allAt(reader, await sitesUnder(reader, [id]))
    : reachable([id], await linesBelow(reader, [id]));
}

export interface DocumentScope {
  tenantId: string;
  itemId?: string;
}

/** The ids of the documents of these records or contents, or of all, by their content. */
export async function documentsByContent(reader: Reader, keys?: Iterable<string>, by?: By) {
  const byContent = groupBy(await withText(reader, keys, by), ({ contentHash }) => contentHash);
  const idsByContent = new Map([...byContent].map(([hash, same]) => [hash, same.map(({ id }) => id)]));
  const inOcr = [...byContent.values()].filter(([document]) => document?.waitsFor === "ocr").length;
  return { idsByContent, inOcr };
}

interface Searchable {
  hashes: string[];
  inOcr: number;
  /** Absent for the whole plant, where only the documents of the hits are worth listing. */
  idsByContent?: Map<string, string[]>;
  understood?: Understood[];
}

async function allContents({ db, tenantId }: Reader): Promise<Searchable> {
  const contents = await db
    .selectFrom("blobs")
    .select(["hash", "waitsFor"])
    .where("tenantId", "=", tenantId)
    .where("pageCount", ">", 0)
    .where(({ exists, selectFrom }) =>
      exists(
        selectFrom("documents").select("id").where("tenantId", "=", tenantId).whereRef("contentHash", "=", "hash"),
      ),
    )
    .execute();
  return {
    hashes: contents.map(({ hash }) => hash),
    inOcr: contents.filter(({ waitsFor }) => waitsFor === "ocr").length,
  };
}

export const searchableDocuments = (kernel: Kernel, { tenantId, itemId }: DocumentScope, budget?: Budget) =>
  readPlant(kernel, { caller: { tenantId }, budget }, async (reader): Promise<Searchable> => {
    if (!itemId) return allContents(reader);
    const owner = await findAmong(reader, ANNOTATED_KINDS, itemId, "itemId");
    const documents = await documentsByContent(reader, await withAllItHolds(reader, owner));
    return { hashes: [...documents.idsByContent.keys()], ...documents, ...reader.understood };
  });

export async function hitViews(reader: Reader, hits: Hit[], idsByContent: Map<string, string[]>) {
  const shownIds = (key: string) => idsByContent.get(key)?.slice(0, SHOWN + 1) ?? [];
  const documents = byId(
    await reader.rows(
      "documents",
      "id",
      hits.flatMap(({ key }) => shownIds(key)),
    ),
  );
  const owners = await reader.entities([...documents.values()].map(({ ownerId }) => ownerId));
  const cautions: ReturnType<typeof cautionsOf>[] = [];
  for (const { key: hash, page } of hits) {
    const pages = pagesOf(reader.db, { tenantId: reader.tenantId, hash }).select(["ocr", "problem"]);
    cautions.push(cautionsOf(await pages.where("seq", "=", page).executeTakeFirst()));
  }
  return hits.flatMap(({ key, page, section, score, excerpt }, index) => {
    const [first, ...copies] = shownIds(key).flatMap((id) => documents.get(id) ?? []);
    if (!first) return [];
    const total = (idsByContent.get(key)?.length ?? 1) - 1;
    const others = copies.map(({ ownerId }) => owners.typed(ownerId));
    return {
      documentId: first.id,
      name: first.name,
      page,
      section,
      score,
      excerpt,
      ...cautions[index],
      attachedTo: owners.typed(first.ownerId),
      ...(others.length > 0 && firstOf("alsoAttachedTo", others, { total })),
      ...documentLink(reader, first.id, page),
    };
  });
}

// It stays with the server, which has the embedding model, and hands over each part that may be large.
export const searchDocuments = inventoryTool({
  name: "search_documents",
  description:
    "Finds the passages of manuals, scans and notes attached to equipment, in French or English, with their page and link. itemId narrows it to an item or site and all that it holds. For procedures kept as Markdown, use search_docs.",
  effect: "read",
  toolset: "browse",
  input: z.strictObject({ query: z.string(), itemId: recordId.optional(), k: z.int().min(1).max(20).default(5) }),
  async execute({ query, itemId, k }, context, services) {
    const { tenantId, id: callerId } = context.caller;
    const scope = { tenantId, itemId };
    const job: WorkerJob = { lane: "read", tenantId, callerId, task: "searchableDocuments", input: scope };
    const { hashes, idsByContent, inOcr, ...understood } = await services.workers.whenLarge(job, (budget) =>
      searchableDocuments(services, scope, budget),
    );
    if (hashes.length === 0)
      return { mode: "keyword", hits: [], notice: "No searchable document is attached there.", ...understood };

    const index = await documentIndex(services, tenantId);
    const { hits, mode, notice } = await index.search(query, k, hashes);
    const unread = inOcr > 0 && `OCR has not finished ${plural(inOcr, "document")}, so some pages were not searched.`;
    async function viewsOfHits(reader: Reader) {
      const found = hits.map(({ key }) => key);
      const ids = idsByContent ?? (await documentsByContent(reader, found, "contentHash")).idsByContent;
      return hitViews(reader, hits, ids);
    }
    return {
      mode,
      ...filled({ notice: sentences(unread, notice) }),
      hits: await readPlant(services, context, viewsOfHits),
      ...understood,
    };
  },
});
