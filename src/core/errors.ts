import type { Cause } from "./causes.js";

/** The one error vocabulary. `rpc` numbers of our own stay outside JSON-RPC's reserved range. */
export const ERROR_CODES = {
  AUTH_REQUIRED: { category: "auth_error", http: 401, rpc: -31001 },
  TOKEN_REVOKED: { category: "auth_error", http: 401, rpc: -31002 },
  FORBIDDEN_TOOL: { category: "permission_denied", http: 403, rpc: -31003 },
  FORBIDDEN_PROJECT: { category: "permission_denied", http: 403, rpc: -31004 },
  FORBIDDEN_ROLE: { category: "permission_denied", http: 403, rpc: -31005 },
  FORBIDDEN_SITE: { category: "permission_denied", http: 403, rpc: -31011 },
  FROZEN: { category: "permission_denied", http: 403, rpc: -31009 },
  APPROVAL_REQUIRED: { category: "approval_required", http: 409, rpc: -31010 },
  RATE_LIMIT: { category: "rate_limited", http: 429, rpc: -31006 },
  VALIDATION: { category: "validation_error", http: 400, rpc: -32602 },
  INVALID_PATH: { category: "validation_error", http: 400, rpc: -32602 },
  NOT_FOUND: { category: "not_found", http: 404, rpc: -32602 },
  CONFLICT: { category: "conflict", http: 409, rpc: -31007 },
  INTERNAL: { category: "internal_error", http: 500, rpc: -32603 },
  UNAVAILABLE: { category: "internal_error", http: 503, rpc: -31008 },
} as const;

export type ErrorCode = keyof typeof ERROR_CODES;

/** A failure whose message is meant for the caller. Any other error is logged and answered as `INTERNAL`. */
export class ToolError extends Error {
  override name = "ToolError";
  readonly code: ErrorCode;
  readonly retryAfterSeconds?: number;
  /** What a program can act on, beside the message. */
  readonly details: Record<string, string>;
  causes: Cause[] = [];

  constructor(
    code: ErrorCode,
    message: string,
    options: { retryAfterSeconds?: number; details?: Record<string, string>; cause?: unknown } = {},
  ) {
    super(message, { cause: options.cause });
    this.code = code;
    this.retryAfterSeconds = options.retryAfterSeconds;
    this.details = options.details ?? {};
  }
}

/** Has a class of its own because MCP answers it with -32602, unlike any other `NOT_FOUND`. */
export class UnknownToolError extends ToolError {
  constructor(message: string) {
    super("NOT_FOUND", message);
  }
}

export const isFault = ({ code }: ToolError) => code === "INTERNAL" || code === "UNAVAILABLE";

export function because<Refusal extends ToolError>(refusal: Refusal, ...causes: Cause[]): Refusal {
  refusal.causes = causes;
  return refusal;
}

export const invalid = (problem: string, ...causes: Cause[]) =>
  because(new ToolError("VALIDATION", `Validation failed: ${problem}`), ...causes);

export const conflict = (problem: string, ...causes: Cause[]) => because(new ToolError("CONFLICT", problem), ...causes);

/** For what was named by its id, and so was there once. */
export const gone = (message: string) => because(new ToolError("NOT_FOUND", message), { code: "GONE" });

export const keyReused = (key: string, changeId?: string) =>
  conflict(`The idempotencyKey ${key} was used for another call in the last 24 hours. Use a new key.`, {
    code: "KEY_REUSED",
    changeId,
  });

export const frozen = () =>
  new ToolError(
    "FROZEN",
    "The inventory is frozen: an administrator has stopped all writes by programs, and nothing was written. Reading still works. Tell the person you work for, and do not retry.",
  );

/** Marks a refusal of the person who approves a proposal, which says nothing of the proposal or of its caller. */
export const refusedToApprover = ({ code, message }: Pick<ToolError, "code" | "message">) =>
  new ToolError(code, message, { details: { refused: "approver" } });

export const rateLimited = (retryAfterSeconds: number, reason: string) =>
  new ToolError("RATE_LIMIT", `Rate limited: try again in ${retryAfterSeconds} seconds (${reason})`, {
    retryAfterSeconds,
  });

export const messageOf = (error: unknown) => (error instanceof Error ? error.message : String(error));

/** The `code` that Node and database drivers put on their errors. */
export const systemCodeOf = (error: unknown) => String((error as { code?: unknown } | undefined)?.code ?? "");

const ARGUMENT_PATH = /^[\w.[\]]+$/;

/** Runs `work`, and ends the message of any refusal with the place in the call that caused it. */
export async function at<T>(place: string, work: () => T | Promise<T>): Promise<T> {
  try {
    return await work();
  } catch (error) {
    if (!(error instanceof ToolError)) throw error;
    error.message = `${error.message} (at ${place})`;
    const within = ({ argument }: Cause) => (argument ? `${place}.${argument}` : place);
    if (ARGUMENT_PATH.test(place)) error.causes = error.causes.map((cause) => ({ ...cause, argument: within(cause) }));
    throw error;
  }
}
