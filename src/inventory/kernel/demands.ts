import { type Caller, hasRole, isConfined, isHeld, siteIdsOf } from "../../core/caller.js";
import { refusedToApprover, ToolError } from "../../core/errors.js";
import { listed } from "../../core/lists.js";
import type { ToolContext } from "../../core/tool.js";
import type { Policy } from "./pipeline.js";
import type { Reader } from "./reader.js";

/** What a change's rows ask of whoever makes it, beyond the tools that it uses. It is plain data, kept with a proposal. */
export interface Demands {
  /** Set when it is more than a technician's work: what makes it so. */
  beyondTechnician: string | null;
  /** Whose earlier work it corrects or undoes, which a technician may do only to their own. Null is nobody known. */
  authors: { actorId: string | null; what: string }[];
  /** For each place that it writes in, the sites whose scope covers it. None covers what all sites share. */
  places: { siteIds: string[]; what: string; advice: string }[];
}

const isTechnician = ({ role }: Caller) => !hasRole(role, "ROLE_GESTIONNAIRE");

/** All of a caller that demands are held against. */
export const restrictionsOf = (caller: Caller) => ({ isTechnician: isTechnician(caller), siteIds: siteIdsOf(caller) });

/** Whether any policy may stand in this caller's way. */
export const isRestricted = (caller: Caller) => isTechnician(caller) || isConfined(caller) || isHeld(caller);

async function roleRefusal({ actorIdsOf }: ToolContext, caller: Caller, { beyondTechnician, authors }: Demands) {
  const ownIds: (string | null)[] = authors.length > 0 ? await actorIdsOf(caller) : [];
  const what = beyondTechnician ?? authors.find(({ actorId }) => !ownIds.includes(actorId))?.what;
  if (!what) return undefined;
  return new ToolError(
    "FORBIDDEN_ROLE",
    `Permission denied: ROLE_GESTIONNAIRE required to ${what}, and you are ${caller.role}. Nothing was written.`,
  );
}

async function siteRefusal(reader: Reader, caller: Caller, { places }: Demands) {
  const ownIds = siteIdsOf(caller);
  const outside = places.find(({ siteIds }) => !siteIds.some((id) => ownIds.includes(id)));
  if (!outside) return undefined;
  const sites = await reader.entities(ownIds);
  // Not their paths, which the refused change may have altered.
  const own = listed([...sites.values()].map(({ name }) => `"${name}"`)) || "a site that has been deleted";
  return new ToolError(
    "FORBIDDEN_SITE",
    `Permission denied: your writes are confined to ${own}, and this would change ${outside.what}. Nothing was written. ${outside.advice}`,
  );
}

/** Why this caller may not make a change with these demands, if it may not. */
export async function unmetDemand(reader: Reader, context: ToolContext, caller: Caller, demands: Demands) {
  return (
    (isTechnician(caller) ? await roleRefusal(context, caller, demands) : undefined) ??
    (isConfined(caller) ? await siteRefusal(reader, caller, demands) : undefined)
  );
}

/** Holds a technician to a technician's work, and a confined caller to its sites. Who approves is held to the same. */
export const meetsDemands: Policy = async ({ work, context, demands }) => {
  const refusalOf = async (caller: Caller) =>
    (isTechnician(caller) || isConfined(caller)) && unmetDemand(work, context, caller, await demands());
  const refusal = await refusalOf(work.caller);
  if (refusal) throw refusal;
  // What it would change may have moved since its demands were stored.
  const ofApprover = work.approved && (await refusalOf(work.approved.by));
  if (ofApprover) throw refusedToApprover(ofApprover);
};
