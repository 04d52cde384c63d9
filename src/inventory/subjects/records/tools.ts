import { sql } from "kysely";
import { z } from "zod";
import { line } from "../../../core/inputs.js";
import { keysOf, warningsOf } from "../../../core/lists.js";
import { type Paging, pageOf, pagingInput } from "../../../core/paging.js";
import { isOneOf } from "../../../store/bulk.js";
import { isItem, KINDS } from "../../kernel/kinds.js";
import { contains, paged, type Reader } from "../../kernel/reader.js";
import { checkVersion, deleteRecord, expectedVersion } from "../../kernel/records.js";
import { ownId, readTool, writeTool } from "../../kernel/tool.js";
import { find, findById, findModelType, findOwn, findSites, recordId } from "../../search/find.js";
import { mayHoldInReference } from "../../search/matching.js";
import { createRecord, updateRecord } from "./editing.js";
import { type PlainKind, RECORDS, type RecordField } from "./fields.js";
import { recordView, rowViews } from "./views.js";

type Filters = Paging & Partial<Record<"name" | "reference" | "constructeurId" | "siteId" | "modelTypeId", string>>;

/** Apart, it reads the search index or that of references. As a plain condition, it would fetch every record in order of name. */
async function hasReferenceLike(reader: Reader, kind: PlainKind, text: string) {
  const candidates = await mayHoldInReference(reader, kind, text);
  const ids = reader.from("entities").clearSelect().select("id").where(contains("referenceKey", text));
  const like = candidates ? ids.where(isOneOf(reader.db, "id", candidates)) : ids.where("referenceKey", ">=", "");
  return sql<boolean>`id in ${like}`;
}

async function listRecords(reader: Reader, kind: PlainKind, filters: Filters) {
  let query = reader.from("entities").where("kind", "=", kind);
  if (filters.name) query = query.where(contains("nameKey", filters.name));
  if (filters.reference) query = query.where(await hasReferenceLike(reader, kind, filters.reference));
  if (filters.siteId) query = query.where(isOneOf(reader.db, "siteId", await findSites(reader, filters.siteId)));
  if (filters.modelTypeId) {
    query = query.where("modelTypeId", "=", (await findModelType(reader, kind, filters.modelTypeId)).id);
  }
  if (filters.constructeurId) {
    const { id } = await find(reader, "constructeur", filters.constructeurId);
    query = query.where(
      "id",
      "in",
      reader.from("supplies").clearSelect().select("ownerId").where("constructeurId", "=", id),
    );
  }
  const { rows, total } = await paged(query.orderBy("sortKey").orderBy("id"), filters);
  return pageOf(await rowViews(reader, rows), total, filters);
}

const HINTS: Partial<Record<PlainKind, { get: string; create: string; delete: string }>> = {
  machine: {
    get: " For what it holds, use get_machine_structure.",
    create: " Then give it parts with add_machine_links.",
    delete:
      "with its links, values, comments and documents, unless it has interventions. Its parts stay in the catalogue",
  },
  composant: {
    get: " Includes its slots.",
    create: " Returns the empty slots of its model type, for update_slots.",
    delete: "",
  },
  piece: {
    get: " Includes its productSlots.",
    create: " Returns the empty productSlots of its model type.",
    delete: "",
  },
};

function toolsOf(kind: PlainKind) {
  const { is, fields } = RECORDS[kind];
  const { idArgument } = KINDS[kind];
  const hints = HINTS[kind];
  const toolset = isItem(kind) ? "edit" : "setup";
  const identity = { [idArgument]: recordId };
  const shape = (inputOf: (field: RecordField) => z.ZodType) =>
    Object.fromEntries(Object.entries(fields).map(([name, field]) => [name, inputOf(field)]));
  const itemFilters = {
    reference: line().optional(),
    constructeurId: recordId.optional(),
    [kind === "machine" ? "siteId" : "modelTypeId"]: recordId.optional(),
  };

  return [
    readTool({
      name: `list_${kind}s`,
      description: `Lists ${kind}s by name. Text filters match any part.`,
      input: z.strictObject({ name: line().optional(), ...(isItem(kind) && itemFilters), ...pagingInput }),
      run: (filters, reader) => listRecords(reader, kind, filters as Filters),
    }),
    readTool({
      name: `get_${kind}`,
      description: `Reads one ${kind}.${hints?.get ?? ""}`,
      readsByKey: true,
      input: z.strictObject(identity),
      run: async (args, reader) => recordView(reader, await findOwn(reader, kind, String(args[idArgument]))),
    }),
    writeTool({
      name: `create_${kind}`,
      description: `Creates a ${kind}: ${is}.${hints?.create ?? ""}`,
      toolset,
      onlyAdds: true,
      input: z.strictObject(shape(({ input, required }) => (required ? input : input.optional()))),
      run: (args, work) => createRecord(work, kind, args),
      idsOf: ownId,
    }),
    writeTool({
      name: `update_${kind}`,
      description: `Changes the given fields of a ${kind}; null clears one.${isItem(kind) ? " constructeurs replaces the list." : ""}`,
      toolset,
      // For its meter. A policy keeps the other fields to a gestionnaire.
      role: kind === "machine" ? "ROLE_TECHNICIEN" : undefined,
      idempotent: true,
      input: z.strictObject({
        ...identity,
        ...shape(({ input, required }) => (required ? input : input.nullable()).optional()),
        expectedVersion,
      }),
      async run(args, work) {
        const { [idArgument]: id, expectedVersion: version, ...changes }: Record<string, unknown> = args;
        const entity = await findOwn(work, kind, String(id));
        checkVersion(entity, expectedVersion.parse(version));
        return updateRecord(work, entity, changes);
      },
      idsOf: ownId,
    }),
    writeTool({
      name: `delete_${kind}`,
      description: `Deletes a ${kind} by id, ${hints?.delete || "unless something uses it"}.`,
      effect: "delete",
      toolset,
      input: z.strictObject(identity),
      async run(args, work) {
        const entity = await findById(work, kind, String(args[idArgument]));
        const { url, ...view } = await recordView(work, entity);
        await deleteRecord(work, entity);
        return { ...view, deleted: true, ...warningsOf(work.warnings.splice(0)) };
      },
      idsOf: ownId,
    }),
  ];
}

export const recordTools = keysOf(RECORDS).flatMap(toolsOf);
