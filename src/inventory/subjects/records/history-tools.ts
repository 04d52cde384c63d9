import { z } from "zod";
import { invalid, ToolError } from "../../../core/errors.js";
import { line, moment, name } from "../../../core/inputs.js";
import { pagingInput } from "../../../core/paging.js";
import { clip, fold } from "../../../core/text.js";
import { changesById, changesOf } from "../../kernel/history/changes.js";
import { historyOf } from "../../kernel/history/entries.js";
import { activityByActor, activityByChange } from "../../kernel/history/groups.js";
import { entriesPage } from "../../kernel/history/pages.js";
import { ALL_KINDS } from "../../kernel/kinds.js";
import type { Reader } from "../../kernel/reader.js";
import { readTool } from "../../kernel/tool.js";
import { entityInput } from "../../search/find.js";
import { findPastIds } from "../../search/former.js";

async function requireChange(reader: Reader, changeId: string): Promise<void> {
  if ((await changesById(reader, [changeId])).size > 0) return;
  throw new ToolError("NOT_FOUND", `Change not found: ${clip(changeId)}. get_activity_log gives each changeId.`);
}

export const historyTools = [
  readTool({
    name: "get_entity_history",
    description:
      "Who changed what on one record and its slots, links, values, comments and documents, newest first. A deleted record is found by id. changeId and offset give the rest of a cut diff.",
    input: z.strictObject({
      ...entityInput(ALL_KINDS),
      changeId: name.optional(),
      offset: z.int().min(0).optional(),
      ...pagingInput,
    }),
    readsByKey: true,
    async run({ entityType, entityId, changeId, offset, ...paging }, reader) {
      if (offset && !changeId) throw invalid("offset is into the diff of one change: give its changeId");
      const ids = await findPastIds(reader, entityType ? [entityType] : ALL_KINDS, entityId, "entityId");
      const entries = historyOf(reader).where("entityId", "in", ids);
      if (!changeId) return entriesPage(reader, entries, paging);
      await requireChange(reader, changeId);
      return entriesPage(reader, entries.where("changeId", "=", changeId), paging, offset);
    },
  }),

  readTool({
    name: "get_activity_log",
    description:
      "Who changed what in the whole plant, newest first. since and until take a date, a time or a span such as 24h, in UTC. For an overview, groupBy change.",
    input: z.strictObject({
      entityType: z.enum(ALL_KINDS).optional(),
      action: z.enum(["create", "update", "delete"]).optional(),
      actor: line().optional().describe("Name or id"),
      since: moment("start").optional(),
      until: moment("end").optional(),
      changeId: line().optional(),
      groupBy: z.enum(["change", "actor"]).optional(),
      ...pagingInput,
    }),
    async run({ entityType, action, actor, since, until, changeId, groupBy, ...paging }, reader) {
      let changes = changesOf(reader);
      if (actor) changes = changes.where((where) => where("actorKey", "=", fold(actor)).or("actorId", "=", actor));
      if (since) changes = changes.where("at", ">=", since);
      if (until) changes = changes.where("at", "<=", until);
      let entries = historyOf(reader);
      if (changeId) {
        await requireChange(reader, changeId);
        changes = changes.where("id", "=", changeId);
        entries = entries.where("changeId", "=", changeId);
      }
      if (entityType) entries = entries.where("entityType", "=", entityType);
      if (action) entries = entries.where("action", "=", action);
      const activity = { changes, entries, withBareMovements: !entityType && !action };
      if (groupBy) return (groupBy === "change" ? activityByChange : activityByActor)(reader, activity, paging);
      if (actor || since || until) entries = entries.where("changeId", "in", changes.select("id"));
      const page = await entriesPage(reader, entries, paging);
      return { totals: { count: page.total }, ...page };
    },
  }),
];
