import { setImmediate } from "node:timers/promises";
import type { Budget } from "../core/budget.js";
import type { Caller } from "../core/caller.js";
import { now } from "../core/dates.js";
import { invalid, rateLimited, ToolError, UnknownToolError } from "../core/errors.js";
import { looksLikeId, newId } from "../core/ids.js";
import type { Logger } from "../core/logger.js";
import type { RateLimiter } from "../core/rate-limiter.js";
import { clip, visibleText } from "../core/text.js";
import type { Channel, ToolCall, ToolContext } from "../core/tool.js";
import { type Progress, type Project, type Tool, type Toolset, unwatched } from "../core/tool.js";
import type { Workers } from "../core/workers.js";
import type { AuditEntry } from "../store/tables.js";
import type { Authenticator, Credentials, Identity } from "./authenticator.js";
import { type Catalogue, describeTool, type ToolDescription } from "./catalogue.js";
import type { Metrics } from "./metrics.js";
import { authorize, mayRun } from "./permissions.js";
import { echo, ping } from "./ping.js";
import type { ProjectChoice } from "./project-choice.js";

export interface GateParts {
  catalogue: Catalogue;
  authenticator: Authenticator;
  projects: ProjectChoice;
  rateLimiter: RateLimiter;
  audit(entry: AuditEntry): Promise<void>;
  metrics: Metrics;
  workers: Workers;
  logger: Logger;
  /** Where people open the console. */
  origin?: string;
}

export type Outcome = { data: object; error?: undefined } | { data?: undefined; error: ToolError };

/** The arguments, or a function that gets them: a body is then read only for a caller who may run the tool. */
type Input = unknown;

interface Call {
  name: string;
  input: Input;
  unlisted: boolean;
  isMcp?: boolean;
  progress?: Progress;
  /** Noted for the audit, once it is resolved. */
  project?: Project;
  args?: unknown;
}

export const noCredentials = () =>
  new ToolError(
    "AUTH_REQUIRED",
    "Authentication failed: no credentials. Over HTTP, send Authorization: Bearer, or X-Profile-Id and " +
      "X-Profile-Password. On stdio, set MILLWRIGHT_TOKEN, or MCP_PROFILE_ID and MCP_PROFILE_PASSWORD.",
  );

export const isFault = ({ code }: ToolError) => code === "INTERNAL" || code === "UNAVAILABLE";

/** Every tool call ends here, whichever way it came in. */
export class Gate {
  readonly #parts: GateParts;

  constructor(parts: GateParts) {
    this.#parts = parts;
  }

  get catalogue(): Catalogue {
    return this.#parts.catalogue;
  }

  narrowed(toolsets: readonly Toolset[]): Gate {
    return new Gate({ ...this.#parts, catalogue: this.catalogue.narrowed(toolsets) });
  }

  loggingTo(logger: Logger): Gate {
    return new Gate({ ...this.#parts, logger });
  }

  reachedAt(origin: string): Gate {
    return new Gate({ ...this.#parts, origin });
  }

  async identify(credentials: Credentials | undefined): Promise<Identity> {
    const identity: Identity = await this.#parts.authenticator
      .identify(credentials)
      .catch((error) => ({ refusal: this.explain(error) }));
    const { caller, refusal } = identity;
    if (refusal && !caller && !isFault(refusal)) this.#parts.logger.warn({ code: refusal.code }, refusal.message);
    return identity;
  }

  /** What this caller may run. Without a caller, everything on offer. */
  async list(caller: Caller | undefined): Promise<ToolDescription[]> {
    const tools = this.catalogue.list().filter((tool) => !caller || mayRun(caller, tool));
    const withProject = tools.some(takesProject) ? await this.#parts.projects.schemaFor(caller) : undefined;
    return tools.flatMap((tool) => {
      if (!takesProject(tool)) return describeTool(tool);
      return withProject ? { ...describeTool(tool), inputSchema: withProject(tool.schema()) } : [];
    });
  }

  /** Never throws. The outcome of a known caller's call is on disk before this returns. */
  call(identity: Identity, name: string, input: Input, { isMcp }: Channel = {}): Promise<Outcome> {
    return this.#pass(identity, { name, input, unlisted: false, isMcp });
  }

  /** For the tool behind a resource or a route. `name` never comes from the client. */
  callUnlisted(identity: Identity, name: string, input: Input, progress?: Progress): Promise<Outcome> {
    return this.#pass(identity, { name, input, unlisted: true, progress });
  }

  async #pass({ caller, refusal }: Identity, call: Call): Promise<Outcome> {
    const { name } = call;
    if (!caller) return this.#attempt(name, () => this.#runAnonymously(call, refusal));

    const started = performance.now();
    const outcome = refusal ? { error: refusal } : await this.#attempt(name, () => this.#run(caller, call));
    const { changeId } = (outcome.data ?? {}) as { changeId?: unknown };
    const entry: AuditEntry = {
      timestamp: now(),
      tenantId: caller.tenantId,
      projectId: call.project?.id ?? null,
      apiClientId: caller.kind === "token" || caller.kind === "grant" ? caller.id : null,
      profileId: caller.profileId ?? null,
      callerName: caller.name,
      toolName: this.catalogue.peek(name) ? name : visibleText(clip(name)).replace(/\s/g, " "),
      status: outcome.error ? (isFault(outcome.error) ? "error" : "refused") : "success",
      errorCode: outcome.error?.code ?? null,
      durationMs: Math.round((performance.now() - started) * 100) / 100,
      changeId: typeof changeId === "string" && looksLikeId(changeId) ? changeId : null,
      target: this.catalogue.peek(name)?.targetOf?.({ caller, arguments: call.args, reply: outcome.data }) ?? null,
    };
    const error = await this.#parts.audit(entry).catch((cause) => this.#unaudited(entry, cause));
    const answered = error ? ({ ...entry, status: "error", errorCode: error.code } as const) : entry;
    this.#parts.metrics.observe(answered, this.catalogue.peek(name) ? name : "unknown");
    return error ? { error } : outcome;
  }

  /** Turns anything thrown into what a caller may be told, and logs what they may not. */
  explain(error: unknown, toolName?: string): ToolError {
    if (error instanceof ToolError) {
      if (isFault(error)) this.#parts.logger.warn({ toolName, cause: String(error.cause ?? "") }, error.message);
      return error;
    }
    const logId = newId("log");
    this.#parts.logger.error({ logId, toolName, err: error }, "Internal error");
    return new ToolError("INTERNAL", `Internal error: the server's log has the cause, under ${logId}.`);
  }

  async #run(caller: Caller, call: Call): Promise<object> {
    const tool = this.catalogue.find(call.name, call);
    authorize(caller, tool);
    const given = typeof call.input === "function" ? await call.input() : call.input;
    const { project, input } = takesProject(tool)
      ? await this.#parts.projects.choose(caller, given)
      : { project: undefined, input: given };
    call.project = project;
    const args = tool.parse(input);
    call.args = args;
    await this.#consumeQuota(caller, tool);
    const { toolsets } = this.catalogue;
    const channel = { origin: this.#parts.origin, isMcp: call.isMcp };
    return this.#dispatch(
      tool,
      { tool: tool.name, arguments: args, caller, channel, project, toolsets },
      call.progress,
    );
  }

  async #dispatch(tool: Tool, call: ToolCall, progress?: Progress): Promise<object> {
    const inPlace = async (budget?: Budget) => {
      budget?.spendOnArguments(call.arguments);
      return this.#execute(tool, call, { budget, progress });
    };
    if (!tool.usesWorker) return inPlace();
    const { workers } = this.#parts;
    const job = { tenantId: call.caller.tenantId, callerId: call.caller.id, task: "call", input: call };
    if (tool.usesWorker === "always") return workers.always({ ...job, lane: "bulk" }, inPlace);
    return workers.whenLarge({ ...job, lane: tool.effect === "read" ? "read" : "write" }, inPlace);
  }

  /** Runs a call that passed the gate earlier or in another process, if its caller may still make it. It is not audited here. */
  async resume(call: ToolCall): Promise<object> {
    const tool = this.catalogue.peek(call.tool);
    if (!tool) throw new Error(`There is no tool ${call.tool} to resume.`);
    await this.#confirmAccess(call.caller, [tool]);
    return this.#execute(tool, call, {});
  }

  #execute(
    tool: Tool,
    { arguments: args, caller, channel = {}, project }: ToolCall,
    { budget, progress = unwatched }: Partial<ToolContext>,
  ) {
    const used = new Set([tool]);
    const permitted = (name: string) => {
      const inner = this.#permitted(caller, name);
      used.add(inner);
      return inner;
    };
    const confirmAccess = () => this.#confirmAccess(caller, used, budget);
    return tool.execute(args, { caller, channel, project, permitted, confirmAccess, progress, budget });
  }

  async #confirmAccess(caller: Caller, tools: Iterable<Tool>, budget?: Budget): Promise<void> {
    // Long work on SQLite never lets the event loop turn, and a worker would not hear that its server is gone.
    if (!budget) await setImmediate();
    const present = await this.#parts.authenticator.reidentify(caller);
    if (present.refusal) throw present.refusal;
    for (const tool of tools) authorize(present.caller ?? caller, tool);
  }

  /** The outer tool exists, so an inner one that does not is a fault of its arguments. */
  #permitted(caller: Caller, name: string): Tool {
    const named = this.catalogue.peek(name);
    if (named && !this.catalogue.offers(named)) {
      throw new ToolError(
        "FORBIDDEN_TOOL",
        `Permission denied: ${name} is in the ${named.toolset} toolset, which is not offered here.`,
      );
    }
    try {
      const tool = this.catalogue.find(name);
      authorize(caller, tool);
      return tool;
    } catch (error) {
      throw error instanceof UnknownToolError ? invalid(error.message) : error;
    }
  }

  async #runAnonymously(call: Call, refusal: ToolError | undefined): Promise<object> {
    if (refusal) throw refusal;
    if (this.catalogue.find(call.name, call) !== ping) throw noCredentials();
    return echo(ping.parse(call.input) as { message: string });
  }

  async #consumeQuota({ id, tenantId, rate, ownQuota }: Caller, { name }: Tool): Promise<void> {
    if (rate === null) return;
    const key = ownQuota ? `${tenantId}:${name}:${id}` : `${tenantId}:${name}`;
    const { allowed, retryAfterSeconds = 60 } = await this.#parts.rateLimiter.consume(key, rate);
    if (!allowed) throw rateLimited(retryAfterSeconds, `this token's rate is ${rate} calls a minute to ${name}`);
  }

  #attempt(name: string, work: () => Promise<object>): Promise<Outcome> {
    return work().then(
      (data) => ({ data }),
      (error) => ({ error: this.explain(error, clip(name)) }),
    );
  }

  #unaudited(entry: AuditEntry, cause: unknown): ToolError {
    this.#parts.logger.error({ entry, cause: String(cause) }, "A call could not be audited");
    const next = entry.changeId ? `The write itself was saved as ${entry.changeId}: do not repeat it.` : "Try again.";
    return new ToolError("UNAVAILABLE", `Storage is unavailable: the call could not be audited. ${next}`);
  }
}

const takesProject = (tool: Tool) => tool.toolset === "docs";
