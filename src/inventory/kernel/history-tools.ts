import { z } from "zod";
import { looksLikeId } from "../../core/ids.js";
import { line, moment } from "../../core/inputs.js";
import { byId, filled, firstOf } from "../../core/lists.js";
import { type Paging, pageOf, pagingInput } from "../../core/paging.js";
import { fold } from "../../core/text.js";
import { forKeys } from "../../store/bulk.js";
import type { ChangeRow } from "../../store/inventory-tables.js";
import { entityInput, findEntity } from "../search/find.js";
import { differencesOf } from "./diff.js";
import { readEntry } from "./history-format.js";
import { ALL_KINDS } from "./kinds.js";
import { paged, type Reader } from "./reader.js";
import { readTool } from "./tool.js";

export const historyOf = ({ db, tenantId }: Reader) =>
  db.selectFrom("history").selectAll().where("tenantId", "=", tenantId);

const changesOf = ({ db, tenantId }: Reader) => db.selectFrom("changes").where("tenantId", "=", tenantId);

export const changesById = async (reader: Reader, ids: Iterable<string>) =>
  byId(await forKeys(ids, (some) => changesOf(reader).selectAll().where("id", "in", some).execute()));

async function entriesPage(reader: Reader, query: ReturnType<typeof historyOf>, paging: Paging) {
  const { rows, total } = await paged(query.orderBy("seq", "desc"), paging);
  const changes = await changesById(
    reader,
    rows.map(({ changeId }) => changeId),
  );
  const items = rows.map((row) => {
    const { changeId, action, entityType, entityId, entityName } = row;
    const { at, actorName: actor, actorKind, actorId, tool, reason, undoneBy } = changes.get(changeId) as ChangeRow;
    const { edits, names } = readEntry(row);
    const diff = differencesOf(edits, (id) => names[id] ?? id);
    return {
      changeId,
      at,
      actor,
      actorKind,
      actorId,
      tool,
      action,
      entityType,
      entityId,
      entityName,
      ...filled({ reason, undoneBy }),
      ...firstOf("diff", diff),
    };
  });
  return pageOf(items, total, paging);
}

export const historyTools = [
  readTool({
    name: "get_entity_history",
    description:
      "Who changed what on one record and its slots, links, values, comments and documents, newest first. A deleted record is found by id.",
    input: z.strictObject({ ...entityInput(ALL_KINDS), ...pagingInput }),
    async run(args, reader) {
      const of = (id: string) => historyOf(reader).where("entityId", "=", id);
      const recorded = looksLikeId(args.entityId)
        ? await of(args.entityId).clearSelect().select("entityType").limit(1).executeTakeFirst()
        : undefined;
      const isKnown = recorded && (args.entityType ?? recorded.entityType) === recorded.entityType;
      return entriesPage(reader, of(isKnown ? args.entityId : (await findEntity(reader, ALL_KINDS, args)).id), args);
    },
  }),

  readTool({
    name: "get_activity_log",
    description:
      "Who changed what in the whole plant, newest first. since and until take a date, a time or a span such as 24h, in UTC.",
    input: z.strictObject({
      entityType: z.enum(ALL_KINDS).optional(),
      action: z.enum(["create", "update", "delete"]).optional(),
      actor: line().optional().describe("Name or id"),
      since: moment("start").optional(),
      until: moment("end").optional(),
      ...pagingInput,
    }),
    run({ entityType, action, actor, since, until, ...paging }, reader) {
      let changes = changesOf(reader).select("id");
      if (actor) changes = changes.where((where) => where("actorKey", "=", fold(actor)).or("actorId", "=", actor));
      if (since) changes = changes.where("at", ">=", since);
      if (until) changes = changes.where("at", "<=", until);
      let entries = historyOf(reader);
      if (actor || since || until) entries = entries.where("changeId", "in", changes);
      if (entityType) entries = entries.where("entityType", "=", entityType);
      if (action) entries = entries.where("action", "=", action);
      return entriesPage(reader, entries, paging);
    },
  }),
];
