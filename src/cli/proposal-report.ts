import { filled, isObject, listed } from "../core/lists.js";
import { visibleText } from "../core/text.js";
import type { Replies } from "../inventory/inventory.js";
import { RISKS } from "../inventory/kernel/holding/risk-words.js";

type Proposal = Omit<Replies["proposal:show"], "page" | "limit" | "pageCount">;
type Entry = Proposal["items"][number];

/** In quotes and on one line, so that stored text can neither pass for a line of the report nor move the cursor. */
const quoted = (text: string) => JSON.stringify(visibleText(text));

function shown(value: unknown): string {
  if (value === null) return "nothing";
  if (typeof value === "string") return quoted(value);
  if (!isObject(value)) return JSON.stringify(value);
  return `{${Object.entries(value)
    .map(([name, inner]) => `${name}: ${shown(inner)}`)
    .join(", ")}}`;
}

export function countsInWords({ deleted, documentsDeleted, updated, created }: Proposal["summary"]): string {
  const counts = Object.entries({ deleted, "deleted among the documents": documentsDeleted, updated, created }).filter(
    ([, count]) => count > 0,
  );
  return counts.map(([action, count]) => `${count} ${action}`).join(", ") || "no record changed";
}

const named = (name: string, reference: string | null) => quoted(name) + (reference ? ` (${quoted(reference)})` : "");

function entryLines({ action, entityType, entityName, entityReference, entitySite, continued, diff }: Entry): string[] {
  const where = entitySite ? ` at ${quoted(entitySite)}` : "";
  const heading = continued
    ? []
    : ["", `${action.toUpperCase()} ${entityType} ${named(entityName, entityReference)}${where}`];
  const lines = diff.map(
    ({ field, of, before, after }) => `  ${field}${of ? ` ${quoted(of)}` : ""}: ${shown(before)} -> ${shown(after)}`,
  );
  return [...heading, ...lines];
}

export function describeProposal(proposal: Proposal): string {
  const { id, status, caller, tool, createdAt, risks, summary, machines, reason, fileName, decidedBy, comment } =
    proposal;
  const machineNames = machines.map(({ name, reference }) => named(name, reference));
  const facts = filled({
    Proposal: `${id}, ${status}`,
    "Asked by": `${quoted(caller.name)} (${caller.kind} ${caller.id}), with ${tool}, at ${createdAt}`,
    "Held because": risks.map((risk) => RISKS[risk]).join(", and "),
    Records: countsInWords(summary),
    Machines: listed(machineNames, summary.machinesAffected) || null,
    File: fileName && quoted(fileName),
    "Its own words": reason && quoted(reason),
    Decided: decidedBy && `by ${quoted(decidedBy)} at ${proposal.decidedAt}${comment ? `: ${quoted(comment)}` : ""}`,
    Change: proposal.changeId,
    Digest: proposal.digest,
  });
  return [
    ...Object.entries(facts).map(([label, fact]) => `${label.padEnd(14)} ${fact}`),
    ...proposal.warnings.map((warning) => `${"Warning".padEnd(14)} ${quoted(warning)}`),
    ...proposal.items.flatMap(entryLines),
  ].join("\n");
}
