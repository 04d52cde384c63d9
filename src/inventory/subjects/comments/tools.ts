import { z } from "zod";
import { invalid } from "../../../core/errors.js";
import { newId } from "../../../core/ids.js";
import { nonEmpty, text } from "../../../core/inputs.js";
import { filled } from "../../../core/lists.js";
import { pageOf, pagingInput, sliceOf } from "../../../core/paging.js";
import type { Comment, Entity } from "../../../store/inventory-tables.js";
import { ANNOTATED_KINDS } from "../../kernel/kinds.js";
import { countOf, paged, type Query, type Reader } from "../../kernel/reader.js";
import { ownId, readTool, writeTool } from "../../kernel/tool.js";
import type { UnitOfWork } from "../../kernel/unit-of-work.js";
import {
  entityInput,
  findEntity,
  findOptionalEntity,
  findSites,
  optionalEntityInput,
  recordId,
} from "../../search/find.js";
import { linesAbove, machineIdsAt, reachable } from "../structure/graph.js";

function commentView(comment: Comment, owner: Entity) {
  const { id, content, author, role, createdAt, resolvedAt, resolvedBy } = comment;
  return {
    id,
    entityType: owner.kind,
    entityId: owner.id,
    entityName: owner.name,
    content,
    author,
    role,
    createdAt,
    resolved: resolvedAt !== null,
    ...filled({ resolvedAt, resolvedBy }),
  };
}

export async function commentViews(reader: Reader, comments: Comment[]) {
  const owners = await reader.entities(comments.map(({ ownerId }) => ownerId));
  return comments.map((comment) => commentView(comment, owners.at(comment.ownerId)));
}

export const openComments = (reader: Reader) => reader.from("comments").where("resolvedAt", "is", null);

/** Walks up from what has comments, which is far less than all that a site holds. */
async function onSite(reader: Reader, comments: Query<"comments">, siteIds: string[]): Promise<string[]> {
  const rows = await comments.clearSelect().select(["id", "ownerId"]).execute();
  const lines = await linesAbove(
    reader,
    rows.map(({ ownerId }) => ownerId),
  );
  const there = reachable([...siteIds, ...(await machineIdsAt(reader, siteIds))], lines);
  return rows.filter(({ ownerId }) => there.has(ownerId)).map(({ id }) => id);
}

export async function resolveComment(work: UnitOfWork, commentId: string): Promise<Comment> {
  const comment = await work.row("comments", commentId, "Comment", "list_comments gives each id.");
  return work.update(
    "comments",
    comment,
    comment.resolvedAt ? {} : { resolvedAt: work.at, resolvedBy: work.caller.name },
  );
}

export const commentTools = [
  readTool({
    name: "list_comments",
    description:
      "Lists comments, newest first: all those of one record, else the open ones, unless resolved says which. siteId covers a site, its machines and all that they hold.",
    input: z.strictObject({
      ...optionalEntityInput(ANNOTATED_KINDS),
      siteId: recordId.optional(),
      resolved: z.boolean().optional(),
      ...pagingInput,
    }),
    async run(args, reader) {
      if (args.entityId && args.siteId) throw invalid("give entityId or siteId, not both");
      const owner = await findOptionalEntity(reader, ANNOTATED_KINDS, args);
      const { resolved = owner ? undefined : false } = args;
      let chosen = reader.from("comments");
      if (owner) chosen = chosen.where("ownerId", "=", owner.id);
      if (resolved !== undefined) chosen = chosen.where("resolvedAt", resolved ? "is not" : "is", null);
      const newest = chosen.orderBy("createdAt", "desc").orderBy("id");
      if (!args.siteId) {
        const { rows, total } = await paged(newest, args);
        return pageOf(await commentViews(reader, rows), total, args);
      }
      const ids = await onSite(reader, newest, await findSites(reader, args.siteId));
      const shown = sliceOf(ids, args);
      const rows = shown.length > 0 ? await newest.where("id", "in", shown).execute() : [];
      return pageOf(await commentViews(reader, rows), ids.length, args);
    },
  }),

  readTool({
    name: "get_unresolved_comments_count",
    description: "Counts the open comments, of one record or of the whole plant.",
    input: z.strictObject(optionalEntityInput(ANNOTATED_KINDS)),
    async run(args, reader) {
      const owner = await findOptionalEntity(reader, ANNOTATED_KINDS, args);
      return {
        count: await countOf(owner ? openComments(reader).where("ownerId", "=", owner.id) : openComments(reader)),
      };
    },
  }),

  writeTool({
    name: "create_comment",
    description: "Leaves a comment on an item or a site, such as a fault to look at. It stays open until resolved.",
    role: "ROLE_VIEWER",
    toolset: "browse",
    onlyAdds: true,
    input: z.strictObject({ ...entityInput(ANNOTATED_KINDS), content: nonEmpty(text()) }),
    async run(args, work) {
      const owner = await findEntity(work, ANNOTATED_KINDS, args);
      const { name: author, role } = work.caller;
      const comment = { id: newId("cmt"), ownerId: owner.id, content: args.content, author, role, createdAt: work.at };
      return commentView(await work.insert("comments", comment), owner);
    },
    idsOf: ownId,
  }),

  writeTool({
    name: "resolve_comment",
    role: "ROLE_TECHNICIEN",
    description: "Marks a comment as dealt with.",
    idempotent: true,
    input: z.strictObject({ commentId: recordId }),
    async run({ commentId }, work) {
      const comment = await resolveComment(work, commentId);
      return commentView(comment, (await work.entities([comment.ownerId])).at(comment.ownerId));
    },
    idsOf: ownId,
  }),
];
