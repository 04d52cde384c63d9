import { z } from "zod";
import { remoteSetUps } from "../access/client-setup.js";
import { freeze, freezeOf, unfreeze } from "../access/freeze.js";
import { addProfile, cautionOfEdit, editProfile, listProfiles } from "../access/profiles.js";
import { type SiteDirectory, withSiteIds, withSitePaths } from "../access/site-scopes.js";
import { createToken, editToken, listTokens, revokeToken } from "../access/tokens.js";
import { APPROVALS, isInConsole } from "../core/caller.js";
import { line } from "../core/inputs.js";
import type { Tool, ToolContext } from "../core/tool.js";
import type { Store } from "../store/store.js";
import { adminTool, items } from "./admin-tool.js";
import type { Catalogue } from "./catalogue.js";

const role = line().describe("viewer, technicien, gestionnaire or admin");
const scopes = z
  .array(line())
  .max(1000)
  .optional()
  .describe("By default tool:* and project:*. site:NAME confines its writes");
const password = z.string().optional();
const hold = {
  approval: z.enum(APPROVALS).optional().describe("Which of its writes wait for a person"),
  maxRecords: z.int().optional().describe("Under risky, the records that it may change in an hour without approval"),
};
const seen = z
  .record(z.string(), z.unknown())
  .optional()
  .describe("The fields as they were read. If one has changed since, nothing is written");
const profileLimits = { ...hold, rate: z.int().nullable().optional().describe("For its OAuth grants together") };

const attemptOf = ({ caller, call: { safeguards } }: ToolContext) =>
  safeguards?.key === undefined ? undefined : { callerId: caller.id, key: safeguards.key };

/** What stands behind /api/admin. */
export const adminTools = ({ access }: Store, catalogue: () => Catalogue, sites: SiteDirectory): Tool[] => {
  /** Runs `save` with the scopes as they are stored, and warns of those that name no tool. */
  async function withScopes<Given extends { scopes?: string[] }>(
    { caller }: ToolContext,
    given: Given,
    save: (given: Given) => Promise<{ id: string; warnings?: string[] }>,
  ) {
    const reply = await save({ ...given, scopes: await withSiteIds(sites, caller.tenantId, given.scopes) });
    const ofEdit = (reply.warnings ?? []).map((text) => ({ text, caution: cautionOfEdit(text) }));
    const warnings = [...ofEdit, ...catalogue().scopeWarnings(given.scopes)];
    if (warnings.length === 0) return reply;
    const warned = { ...reply, warnings: warnings.map(({ text }) => text) };
    return isInConsole(caller) ? { ...warned, cautions: warnings.map(({ caution }) => caution) } : warned;
  }

  return [
    adminTool("list_profiles", "read", "Lists the tenant's profiles.", {}, async (_, tenantId) =>
      items(withSitePaths(sites, tenantId, await listProfiles(access, tenantId))),
    ),
    adminTool(
      "add_profile",
      "write",
      "Adds a profile. Without a password, one is made up and shown once.",
      { name: line(), role, password, scopes, ...profileLimits },
      (args, tenantId, context) =>
        withScopes(context, args, (given) => addProfile(access, tenantId, given, attemptOf(context))),
    ),
    adminTool(
      "edit_profile",
      "write",
      "Changes a profile. The last admin cannot be disabled or demoted.",
      { id: line(), role: role.optional(), password, scopes, disabled: z.boolean().optional(), ...profileLimits, seen },
      ({ id, ...edit }, tenantId, context) =>
        withScopes(context, edit, (given) => editProfile(access, tenantId, id, given, { keepAnAdmin: true })),
    ),
    adminTool(
      "disable_profile",
      "delete",
      "Disables a profile. It stays, since the history names it.",
      { id: line() },
      ({ id }, tenantId) => editProfile(access, tenantId, id, { disabled: true }, { keepAnAdmin: true }),
    ),
    adminTool("list_tokens", "read", "Lists the tenant's tokens, without their secrets.", {}, async (_, tenantId) =>
      items(withSitePaths(sites, tenantId, await listTokens(access, tenantId))),
    ),
    adminTool(
      "create_token",
      "write",
      "Creates a token, and shows it once.",
      {
        name: line(),
        role: role.optional(),
        scopes,
        readOnly: z.boolean().optional(),
        rate: z.int().optional(),
        ownQuota: z.boolean().optional().describe("Counts its calls apart from those of the tenant's other tokens"),
        expires: line().optional().describe("90d, a date, or never"),
        ...hold,
      },
      (args, tenantId, context) =>
        withScopes(context, args, (given) => createToken(access, tenantId, given, attemptOf(context))),
    ),
    adminTool(
      "edit_token",
      "write",
      "Changes a token's approval or rate.",
      { id: line(), ...hold, rate: z.int().optional(), seen },
      ({ id, ...edit }, tenantId) => editToken(access, tenantId, id, edit),
    ),
    adminTool("revoke_token", "delete", "Revokes a token.", { id: line() }, ({ id }, tenantId) =>
      revokeToken(access, tenantId, id),
    ),
    adminTool("read_freeze", "read", "Says whether the tenant is frozen, since when and by whom.", {}, (_, tenantId) =>
      freezeOf(access, tenantId),
    ),
    adminTool(
      "freeze",
      "write",
      "Stops every write to the inventory, but for people in the console and the local operator.",
      {},
      (_, tenantId, { caller }) => freeze(access, tenantId, caller.name),
      { targetOf: ({ caller }) => caller.tenantId },
    ),
    adminTool(
      "unfreeze",
      "write",
      "Ends the freeze. It takes a sign-in to the console.",
      {},
      (_, tenantId) => unfreeze(access, tenantId),
      { targetOf: ({ caller }) => caller.tenantId, unlisted: { scope: null, profilesOnly: true, inPersonOnly: true } },
    ),
    adminTool(
      "client_setups",
      "read",
      "Gives each client's set-up for this MCP URL, or null where that client cannot reach it.",
      { url: line(2000), token: line().optional().describe("A placeholder. Without one, people sign in by OAuth") },
      async (remote) => remoteSetUps(remote),
    ),
  ];
};
