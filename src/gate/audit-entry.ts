import { type Caller, isInConsole } from "../core/caller.js";
import { now } from "../core/dates.js";
import { isFault, type ToolError } from "../core/errors.js";
import { isDownload } from "../core/files.js";
import { looksLikeId } from "../core/ids.js";
import type { AuditEntry } from "../store/tables.js";

/** The target of the reads that fill the console's pages, by which the audit can hide them. */
export const CONSOLE_TARGET = "console";

/** A file that leaves the server is more than a look at a page, and so is a refusal. */
const isConsoleRead = (caller: Caller, reply: object | undefined) =>
  isInConsole(caller) && reply !== undefined && !isDownload(reply);

/** `started` is by `performance.now()`. A call that was held names its proposal. */
export function auditEntry(
  caller: Caller,
  { data, error }: { data?: object; error?: ToolError },
  started: number,
  { toolName, projectId, target, isRead }: { toolName: string; projectId?: string; target?: string; isRead?: boolean },
): AuditEntry {
  // A read may tell of a change that it did not make.
  const { changeId } = ((!isRead && (data ?? error?.details)) || {}) as { changeId?: unknown };
  return {
    timestamp: now(),
    tenantId: caller.tenantId,
    projectId: projectId ?? null,
    apiClientId: caller.kind === "token" || caller.kind === "grant" ? caller.id : null,
    profileId: caller.profileId ?? null,
    callerName: caller.name,
    toolName,
    status: error ? (isFault(error) ? "error" : "refused") : "success",
    errorCode: error?.code ?? null,
    durationMs: Math.round((performance.now() - started) * 100) / 100,
    changeId: typeof changeId === "string" && looksLikeId(changeId) ? changeId : null,
    target: target ?? error?.details.proposalId ?? (isRead && isConsoleRead(caller, data) ? CONSOLE_TARGET : null),
  };
}
