import { z } from "zod";
import { remoteSetUps } from "../access/client-setup.js";
import { addProfile, editProfile, listProfiles } from "../access/profiles.js";
import { createToken, listTokens, revokeToken } from "../access/tokens.js";
import type { Budget } from "../core/budget.js";
import { line, moment } from "../core/inputs.js";
import { declareTool, type Effect, type Tool } from "../core/tool.js";
import type { Store } from "../store/store.js";
import { AUDIT_STATUSES } from "../store/tables.js";
import { countCalls, pruneAudit, readAudit } from "./audit.js";
import type { Catalogue } from "./catalogue.js";

const role = line().describe("viewer, gestionnaire or admin");
const scopes = z.array(line()).max(1000).optional().describe("By default tool:* and project:*");
const password = z.string().optional();
const auditFilter = {
  since: moment("start").optional(),
  until: moment("end").optional(),
  tool: line().optional(),
  status: z.enum(AUDIT_STATUSES).optional(),
};

function adminTool<Shape extends z.ZodRawShape>(
  name: string,
  effect: Effect,
  description: string,
  shape: Shape,
  run: (args: z.output<z.ZodObject<Shape>>, tenantId: string, budget?: Budget) => Promise<object>,
): Tool {
  return declareTool({
    name: `admin:${name}`,
    description,
    effect,
    role: "ROLE_ADMIN",
    usesWorker: effect === "read" ? "whenLarge" : undefined,
    // A token is an agent's, and an agent must not be able to give itself more rights.
    unlisted: { scope: null, profilesOnly: true },
    input: z.strictObject(shape),
    execute: (args, { caller, budget }) => run(args, caller.tenantId, budget),
  });
}

const items = async (list: Promise<object[]>) => ({ items: await list });

function warned(catalogue: Catalogue, scopes: string[] | undefined, reply: object): object {
  const warnings = catalogue.scopeWarnings(scopes);
  return warnings.length > 0 ? { ...reply, warnings } : reply;
}

/** What stands behind /api/admin. */
export const adminTools = ({ access, calls }: Store, catalogue: () => Catalogue): Tool[] => [
  adminTool("list_profiles", "read", "Lists the tenant's profiles.", {}, (_, tenantId) =>
    items(listProfiles(access, tenantId)),
  ),
  adminTool(
    "add_profile",
    "write",
    "Adds a profile. Without a password, one is made up and shown once.",
    { name: line(), role, password, scopes },
    async (args, tenantId) => warned(catalogue(), args.scopes, await addProfile(access, tenantId, args)),
  ),
  adminTool(
    "edit_profile",
    "write",
    "Changes a profile. The last admin cannot be disabled or demoted.",
    { id: line(), role: role.optional(), password, scopes, disabled: z.boolean().optional() },
    async ({ id, ...edit }, tenantId) =>
      warned(catalogue(), edit.scopes, await editProfile(access, tenantId, id, edit, { keepAnAdmin: true })),
  ),
  adminTool(
    "disable_profile",
    "delete",
    "Disables a profile. It stays, since the history names it.",
    { id: line() },
    ({ id }, tenantId) => editProfile(access, tenantId, id, { disabled: true }, { keepAnAdmin: true }),
  ),
  adminTool("list_tokens", "read", "Lists the tenant's tokens, without their secrets.", {}, (_, tenantId) =>
    items(listTokens(access, tenantId)),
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
    },
    async (args, tenantId) => warned(catalogue(), args.scopes, await createToken(access, tenantId, args)),
  ),
  adminTool("revoke_token", "delete", "Revokes a token.", { id: line() }, ({ id }, tenantId) =>
    revokeToken(access, tenantId, id),
  ),
  adminTool(
    "read_audit",
    "read",
    "Lists the tenant's calls, newest first.",
    { ...auditFilter, limit: z.int().min(1).max(10_000).default(100) },
    (filter, tenantId, budget) => items(readAudit(calls, tenantId, filter, budget)),
  ),
  adminTool(
    "count_calls",
    "read",
    "Counts the tenant's calls by hour and status.",
    auditFilter,
    (filter, tenantId, budget) => items(countCalls(calls, tenantId, filter, budget)),
  ),
  adminTool(
    "prune_audit",
    "delete",
    "Removes old calls. Only the command line calls it.",
    { before: moment("start") },
    async ({ before }, tenantId) => ({
      removed: await pruneAudit(calls, tenantId, before),
    }),
  ),
  adminTool(
    "client_setups",
    "read",
    "Gives each client's set-up for this MCP URL, or null where that client cannot reach it.",
    { url: line(2000), token: line().optional().describe("A placeholder. Without one, people sign in by OAuth") },
    async (remote) => remoteSetUps(remote),
  ),
];
