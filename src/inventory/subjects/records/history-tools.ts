import { z } from "zod";
import { looksLikeId } from "../../../core/ids.js";
import { line, moment } from "../../../core/inputs.js";
import { pagingInput } from "../../../core/paging.js";
import { fold } from "../../../core/text.js";
import { changesOf } from "../../kernel/history/changes.js";
import { historyOf } from "../../kernel/history/entries.js";
import { entriesPage } from "../../kernel/history/pages.js";
import { ALL_KINDS } from "../../kernel/kinds.js";
import { readTool } from "../../kernel/tool.js";
import { entityInput, findEntity } from "../../search/find.js";

export const historyTools = [
  readTool({
    name: "get_entity_history",
    description:
      "Who changed what on one record and its slots, links, values, comments and documents, newest first. A deleted record is found by id.",
    input: z.strictObject({ ...entityInput(ALL_KINDS), ...pagingInput }),
    readsByKey: true,
    async run(args, reader) {
      const of = (id: string) => historyOf(reader).where("entityId", "=", id);
      const recorded = looksLikeId(args.entityId)
        ? await of(args.entityId).select("entityType").limit(1).executeTakeFirst()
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
