import { z } from "zod";
import { line, moment } from "../core/inputs.js";
import type { Tool } from "../core/tool.js";
import type { Store } from "../store/store.js";
import { AUDIT_STATUSES } from "../store/tables.js";
import { adminTool, items } from "./admin-tool.js";
import { countCalls, pruneAudit, readAudit } from "./audit.js";

const auditFilter = {
  since: moment("start").optional(),
  until: moment("end").optional(),
  tool: line().optional(),
  status: z.enum(AUDIT_STATUSES).optional(),
};

export const auditTools = ({ calls }: Store): Tool[] => [
  adminTool(
    "read_audit",
    "read",
    "Lists the tenant's calls, newest first.",
    { ...auditFilter, limit: z.int().min(1).max(10_000).default(100) },
    (filter, tenantId, { budget }) => items(readAudit(calls, tenantId, filter, budget)),
  ),
  adminTool(
    "count_calls",
    "read",
    "Counts the tenant's calls by hour and status.",
    auditFilter,
    (filter, tenantId, { budget }) => items(countCalls(calls, tenantId, filter, budget)),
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
];
