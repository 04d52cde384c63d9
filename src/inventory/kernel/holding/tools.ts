import { sql } from "kysely";
import { z } from "zod";
import { isInPerson } from "../../../core/caller.js";
import { now } from "../../../core/dates.js";
import { ToolError } from "../../../core/errors.js";
import { name, text } from "../../../core/inputs.js";
import { filled, warningsOf } from "../../../core/lists.js";
import { pageOf, pagingInput } from "../../../core/paging.js";
import { idAtStake, type ToolContext } from "../../../core/tool.js";
import { PROPOSAL_STATUSES } from "../../../store/proposal-tables.js";
import type { Difference } from "../history/diff.js";
import { paged, type Reader } from "../reader.js";
import { inventoryTool, readPlant } from "../tool.js";
import { approve, authorizeApproval, authorizeDecision, reject } from "./deciding.js";
import type { Draft } from "./draft.js";
import { contentOf } from "./files.js";
import { openTo, proposalView, summaryIn, withStatus } from "./listing.js";
import { callOf, entriesOfProposal, findProposal, linkTo, proposalsOf, statusOf, undoneByOf } from "./proposals.js";

/** Longer arguments, such as a whole CSV, are a download. */
const LONGEST_ARGUMENTS_SHOWN = 50_000;

const READING = { effect: "read", unlisted: { scope: null, profilesOnly: true } } as const;

const DECIDING = {
  effect: "write",
  // What it takes is the rights of the write itself.
  role: "ROLE_VIEWER",
  unlisted: { scope: null, profilesOnly: true, inPersonOnly: true },
  targetOf: idAtStake,
} as const;

async function passes(check: Promise<void>): Promise<boolean> {
  try {
    await check;
    return true;
  } catch (error) {
    if (error instanceof ToolError) return false;
    throw error;
  }
}

const findOpenTo = async (reader: Reader, { caller }: ToolContext, id: string) =>
  findProposal(await openTo(reader, caller), id);

async function shortArguments(reader: Reader, id: string): Promise<unknown> {
  const short = await callOf(reader, id)
    .select("arguments")
    .where(sql<number>`length(arguments)`, "<=", LONGEST_ARGUMENTS_SHOWN)
    .executeTakeFirst();
  return short ? JSON.parse(short.arguments) : null;
}

const getProposal = inventoryTool({
  name: "get_proposal",
  description: "Tells whether a write of yours that was held for approval is pending, applied, rejected or stale.",
  effect: "read",
  toolset: "edit",
  followsWrites: true,
  input: z.strictObject({ proposalId: name }),
  execute: ({ proposalId }, context, services) =>
    readPlant(services, context, async (reader) => {
      const proposal = await findProposal(proposalsOf(reader).where("callerId", "=", context.caller.id), proposalId);
      const { id, changeId, decidedBy, comment } = proposal;
      const { url = null } = linkTo(context.channel, id);
      const state = { id, status: statusOf(proposal), summary: summaryIn(proposal), changeId, decidedBy, comment, url };
      return {
        ...state,
        ...filled({ undoneBy: await undoneByOf(reader, proposal) }),
        ...warningsOf(JSON.parse(proposal.warnings)),
      };
    }),
});

const listProposals = inventoryTool({
  name: "proposal:list",
  description: "Lists the writes that were held for approval: those that are pending, then the others, newest first.",
  ...READING,
  input: z.strictObject({ status: z.enum(PROPOSAL_STATUSES).optional(), ...pagingInput }),
  execute: ({ status, ...paging }, context, services) =>
    readPlant(services, context, async (reader) => {
      const ordered = withStatus(await openTo(reader, context.caller), status)
        .selectAll()
        .orderBy(sql`case when status = 'pending' and "expiresAt" > ${now()} then 0 else 1 end`)
        .orderBy("createdAt", "desc")
        .orderBy("id");
      const { rows, total } = await paged(ordered, paging);
      return pageOf(
        rows.map((proposal) => proposalView(proposal, context.channel)),
        total,
        paging,
      );
    }),
});

const showProposal = inventoryTool({
  name: "proposal:show",
  description: "Gives a proposal with its digest and a page of its diff, whole and with deletions first.",
  ...READING,
  targetOf: idAtStake,
  input: z.strictObject({ id: name, ...pagingInput }),
  execute: ({ id, ...paging }, context, services) =>
    readPlant(services, context, async (reader) => {
      const proposal = await findOpenTo(reader, context, id);
      const entries = entriesOfProposal(reader, id).select([
        "action",
        "entityType",
        "entityId",
        "entityName",
        "entityReference",
        "entitySite",
        "continued",
        "diff",
      ]);
      const { rows, total } = await paged(entries.orderBy("seq"), paging);
      const items = rows.map((row) => ({
        ...row,
        continued: row.continued === 1,
        diff: JSON.parse(row.diff) as Difference[],
      }));
      const canDecide = isInPerson(context.caller);
      return {
        ...proposalView(proposal, context.channel),
        ...filled({ undoneBy: await undoneByOf(reader, proposal) }),
        mayApprove: canDecide && (await passes(authorizeApproval(reader, context, proposal))),
        mayReject: canDecide && (await passes(authorizeDecision(reader, context, proposal))),
        machines: JSON.parse(proposal.machines) as Draft["machines"],
        warnings: JSON.parse(proposal.warnings) as string[],
        cautions: JSON.parse(proposal.cautions) as Draft["cautions"],
        arguments: await shortArguments(reader, id),
        ...pageOf(items, total, paging),
      };
    }),
});

export const proposalTools = [
  getProposal,
  listProposals,
  showProposal,
  inventoryTool({
    name: "proposal:download",
    description: "Gives the file that came with a pending proposal, or else its arguments, as a download.",
    ...READING,
    targetOf: idAtStake,
    input: z.strictObject({ id: name }),
    execute: async ({ id }, context, services) =>
      contentOf(services.records, await readPlant(services, context, (reader) => findOpenTo(reader, context, id))),
  }),
  inventoryTool({
    name: "proposal:approve",
    description: "Applies a proposal, if it still does what its digest covers. It takes a sign-in to the console.",
    ...DECIDING,
    input: z.strictObject({ id: name, digest: name }),
    execute: ({ id, digest }, context, services) => approve(services, context, id, digest),
  }),
  inventoryTool({
    name: "proposal:reject",
    description: "Rejects a proposal. Its caller is told the comment. It takes a sign-in to the console.",
    ...DECIDING,
    input: z.strictObject({ id: name, comment: text(2000).optional() }),
    execute: ({ id, comment }, context, services) => reject(services, context, id, comment),
  }),
];
