import { z } from "zod";
import { invalid } from "../../../core/errors.js";
import { type Download, localFile } from "../../../core/files.js";
import { line, name, nonEmpty, text } from "../../../core/inputs.js";
import { pageOf, pagingInput } from "../../../core/paging.js";
import { isOneOf } from "../../../store/bulk.js";
import { ANNOTATED_KINDS } from "../../kernel/kinds.js";
import { makeChange } from "../../kernel/pipeline.js";
import { paged } from "../../kernel/reader.js";
import { inventoryTool, ownId, readPlant, readTool, writeTool } from "../../kernel/tool.js";
import { entityInput, findEntity, findOptionalEntity, optionalEntityInput, recordId } from "../../search/find.js";
import {
  attach,
  cautionsOf,
  documentLink,
  documentView,
  documentViews,
  findDocument,
  prepareFile,
  prepareText,
} from "./attaching.js";
import { readBlob } from "./blobs.js";
import { searchDocuments, withAllItHolds } from "./searching.js";
import { pagesOf } from "./stored-text.js";
import { updateDocument } from "./updating.js";

const upload = inventoryTool({
  name: "upload_document",
  role: "ROLE_TECHNICIEN",
  description: "Attaches a file of up to 100 MB to an item or a site.",
  effect: "write",
  toolset: "edit",
  usesWorker: "always",
  unlisted: { scope: "add_document" },
  input: z.strictObject({ ...entityInput(ANNOTATED_KINDS), file: localFile, encoding: line().optional() }),
  async execute(args, context, services) {
    const file = await prepareFile(args.file, args.encoding);
    return makeChange(services, context, { tool: "add_document" }, async (work) =>
      documentView(work, await attach(work, await findEntity(work, ANNOTATED_KINDS, args), file)),
    );
  },
});

const download = inventoryTool({
  name: "download_document",
  description: "Gives an attached file's bytes, as a download that no browser runs.",
  effect: "read",
  toolset: "browse",
  unlisted: { scope: "read_document" },
  input: z.strictObject({ documentId: recordId }),
  async execute({ documentId }, context, services): Promise<Download> {
    const document = await readPlant(services, context, (reader) => findDocument(reader, documentId));
    return { ...document, content: readBlob(services.records, context.caller.tenantId, document) };
  },
});

const readDocument = readTool({
  name: "read_document",
  description: "Reads the text of one page of an attached document, and gives the link that opens it.",
  readsByKey: true,
  input: z.strictObject({ documentId: recordId, page: z.int().min(1).default(1) }),
  async run({ documentId, page }, reader) {
    const document = await findDocument(reader, documentId);
    const { pageCount, ...view } = await documentView(reader, document, page);
    if (pageCount === 0) return { ...view, pageCount, page, text: "", ...cautionsOf() };
    if (page > pageCount) throw invalid(`page must be at most ${pageCount}, the length of "${document.name}"`);
    const pages = pagesOf(reader.db, { tenantId: reader.tenantId, hash: document.contentHash });
    const stored = await pages.selectAll().where("seq", "=", page).executeTakeFirstOrThrow();
    return { ...view, pageCount, page, text: stored.text, ...cautionsOf(stored) };
  },
});

export const documentTools = [
  readTool({
    name: "list_documents",
    description:
      "Lists the files attached to an item or a site, or all of them. deep adds those of all that it holds, as when asked for a machine's manual, each with the link to send.",
    input: z.strictObject({ ...optionalEntityInput(ANNOTATED_KINDS), deep: z.boolean().optional(), ...pagingInput }),
    async run(args, reader) {
      const owner = await findOptionalEntity(reader, ANNOTATED_KINDS, args);
      const all = reader.from("documents").orderBy("createdAt", "desc").orderBy("id");
      const ownerIds = owner && (args.deep ? await withAllItHolds(reader, owner) : [owner.id]);
      const { rows, total } = await paged(ownerIds ? all.where(isOneOf(reader.db, "ownerId", ownerIds)) : all, args);
      const views = await documentViews(reader, rows);
      return pageOf(owner ? views.map((view) => ({ ...view, ...documentLink(reader, view.id) })) : views, total, args);
    },
  }),

  searchDocuments,
  readDocument,

  writeTool({
    name: "add_document",
    role: "ROLE_TECHNICIEN",
    description:
      "Attaches a Markdown or text note to an item or a site, and makes it searchable. Other files go through REST.",
    idempotent: true,
    onlyAdds: true,
    input: z.strictObject({ ...entityInput(ANNOTATED_KINDS), name, text: nonEmpty(text(2_000_000)) }),
    async run(args, work) {
      const owner = await findEntity(work, ANNOTATED_KINDS, args);
      return documentView(work, await attach(work, owner, await prepareText(args.name, args.text)));
    },
    idsOf: ownId,
  }),

  writeTool({
    name: "delete_document",
    description: "Deletes an attached file.",
    effect: "delete",
    input: z.strictObject({ documentId: recordId }),
    async run({ documentId }, work) {
      const document = await findDocument(work, documentId);
      await work.remove("documents", [document]);
      return { ...(await documentView(work, document)), url: undefined, deleted: true };
    },
    idsOf: ownId,
  }),

  updateDocument,
  upload,
  download,
];
