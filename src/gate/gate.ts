import { accountOf, type Caller, isInPerson } from "../core/caller.js";
import { isFault, rateLimited, ToolError } from "../core/errors.js";
import { newId } from "../core/ids.js";
import type { Logger } from "../core/logger.js";
import type { RateLimiter } from "../core/rate-limiter.js";
import { clip, visibleText } from "../core/text.js";
import type { AnsweredCall, Channel, Progress, Project, Safeguards, Tool, ToolCall, Toolset } from "../core/tool.js";
import { idAtStake } from "../core/tool.js";
import type { AuditEntry } from "../store/tables.js";
import { auditEntry } from "./audit-entry.js";
import { type Credentials, type Identity, noCredentials } from "./authenticator.js";
import { type Catalogue, describeTool, type ToolDescription } from "./catalogue.js";
import type { Metrics } from "./metrics.js";
import { authorize, isListedFor } from "./permissions.js";
import { echo, ping } from "./ping.js";
import type { ProjectChoice } from "./project-choice.js";
import { Runner, type RunnerParts } from "./runner.js";

export interface GateParts extends RunnerParts {
  projects: ProjectChoice;
  rateLimiter: RateLimiter;
  audit(entry: AuditEntry): Promise<void>;
  metrics: Metrics;
  logger: Logger;
  /** Where people open the console. */
  origin?: string;
  /** Those of the request that this gate serves. */
  safeguards?: Safeguards;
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

  safeguarded(safeguards: Safeguards): Gate {
    return new Gate({ ...this.#parts, safeguards });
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
    const tools = this.catalogue.list().filter((tool) => !caller || isListedFor(caller, tool));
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

  /**
   * Audits what is no tool's work: a command, a sign-in or a consent. `work` runs only for a caller who is accepted.
   * A wrong password is audited under the profile that it was tried on.
   */
  async record<Reply extends object>(
    { caller, claimed, refusal }: Identity,
    name: string,
    work: (caller: Caller) => Promise<Reply>,
    targetOf: (call: AnsweredCall) => string | undefined = idAtStake,
  ): Promise<Reply> {
    const who = caller ?? claimed;
    if (!who) throw refusal ?? noCredentials();
    const started = performance.now();
    const outcome = refusal ? { error: refusal } : await this.#attempt(name, () => work(who));
    const target = targetOf({ caller: who, reply: outcome.data });
    const { data, error } = await this.#audited(
      auditEntry(who, outcome, started, { toolName: name, target }),
      outcome,
      name,
    );
    if (error) throw error;
    return data as Reply;
  }

  async #pass({ caller, refusal }: Identity, call: Call): Promise<Outcome> {
    const { name } = call;
    if (!caller) return this.#attempt(name, () => this.#runAnonymously(call, refusal));

    const started = performance.now();
    const outcome = refusal ? { error: refusal } : await this.#attempt(name, () => this.#run(caller, call));
    const tool = this.catalogue.peek(name);
    const entry = auditEntry(caller, outcome, started, {
      toolName: tool ? name : visibleText(clip(name)).replace(/\s/g, " "),
      isRead: tool?.effect === "read",
      projectId: call.project?.id,
      target: tool?.targetOf?.({ caller, arguments: call.args, reply: outcome.data }),
    });
    return this.#audited(entry, outcome, tool ? name : "unknown");
  }

  async #audited(entry: AuditEntry, outcome: Outcome, series: string): Promise<Outcome> {
    const error = await this.#parts.audit(entry).catch((cause) => this.#unaudited(entry, cause));
    const answered = error ? ({ ...entry, status: "error", errorCode: error.code } as const) : entry;
    this.#parts.metrics.observe(answered, series);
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
    const { safeguards } = this.#parts;
    const mayComeAgain = tool.effect !== "read" && (safeguards?.key !== undefined || !isInPerson(caller));
    const sent = mayComeAgain ? (input ?? {}) : undefined;
    return new Runner(this.#parts).dispatch(
      tool,
      { tool: tool.name, arguments: args, sent, safeguards, caller, channel, project, toolsets },
      call.progress,
    );
  }

  /** Runs a call that passed the gate in another process, if its caller may still make it. It is not audited here. */
  resume(call: ToolCall): Promise<object> {
    return new Runner(this.#parts).resume(call);
  }

  async #runAnonymously(call: Call, refusal: ToolError | undefined): Promise<object> {
    if (refusal) throw refusal;
    if (this.catalogue.find(call.name, call) !== ping) throw noCredentials();
    return echo(ping.parse(call.input) as { message: string });
  }

  async #consumeQuota(caller: Caller, { name }: Tool): Promise<void> {
    const { kind, tenantId, rate, ownQuota } = caller;
    if (rate === null) return;
    const key = ownQuota ? `${tenantId}:${name}:${accountOf(caller)}` : `${tenantId}:${name}`;
    const { allowed, retryAfterSeconds = 60 } = await this.#parts.rateLimiter.consume(key, rate);
    const whose = kind === "grant" ? "this profile's" : "this token's";
    if (!allowed) throw rateLimited(retryAfterSeconds, `${whose} rate is ${rate} calls a minute to ${name}`);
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
