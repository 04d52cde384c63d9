import { z } from "zod";
import { invalid } from "../core/errors.js";
import { line, moment } from "../core/inputs.js";
import type { Tool } from "../core/tool.js";
import type { Store } from "../store/store.js";
import { AUDIT_STATUSES } from "../store/tables.js";
import { adminTool, items } from "./admin-tool.js";
import { countCalls, readAuditPage, USUAL_LIMIT } from "./audit.js";
import { auditCsv } from "./audit-csv.js";
import { placeOf } from "./audit-cursor.js";
import { pruneAudit } from "./audit-prune.js";

const MOST_IN_JSON = 10_000;

const auditFilter = {
  since: moment("start").optional(),
  until: moment("end").optional(),
  tool: line().optional(),
  status: z.enum(AUDIT_STATUSES).optional(),
  caller: line().optional().describe("A name, or the id of a token, grant or profile"),
  hideConsole: z.boolean().optional().describe("Leaves out the reads that fill the console's pages"),
};

export const auditTools = ({ calls }: Store): Tool[] => [
  adminTool(
    "read_audit",
    "read",
    "Lists the tenant's calls, newest first.",
    {
      ...auditFilter,
      // The default is published but not applied, since CSV has none.
      limit: z
        .int()
        .min(1)
        .optional()
        .meta({ default: USUAL_LIMIT, description: `At most ${MOST_IN_JSON} in JSON. CSV gives all unless it is set` }),
      after: line().optional().describe("The next of an earlier reply"),
      format: z.enum(["json", "csv"]).default("json"),
    },
    async ({ format, after, ...given }, tenantId, { budget }) => {
      const filter = { ...given, after: after ? placeOf(after) : undefined };
      // It spends no budget, and so never moves to a worker, from which a stream could not come back.
      if (format === "csv") return auditCsv(calls, tenantId, filter);
      const { limit = USUAL_LIMIT } = filter;
      if (limit > MOST_IN_JSON) throw invalid(`limit must be at most ${MOST_IN_JSON}. For more, set format to csv`);
      return readAuditPage(calls, tenantId, { ...filter, limit }, budget);
    },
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
    { before: moment("start"), force: z.boolean().optional() },
    (options, _tenantId, { caller }) => pruneAudit(calls, caller, options),
  ),
];
