import { setImmediate } from "node:timers/promises";
import { isDeepStrictEqual } from "node:util";
import type { Budget } from "../core/budget.js";
import type { Caller } from "../core/caller.js";
import { asOf } from "../core/dates.js";
import { frozen, invalid, refusedToApprover, ToolError, UnknownToolError } from "../core/errors.js";
import type { Approved, Channel, HeldCall, Progress, Tool, ToolCall, ToolContext } from "../core/tool.js";
import { unwatched } from "../core/tool.js";
import type { Workers } from "../core/workers.js";
import type { Authenticator } from "./authenticator.js";
import type { Catalogue } from "./catalogue.js";
import { authorize } from "./permissions.js";

export interface RunnerParts {
  catalogue: Catalogue;
  authenticator: Authenticator;
  workers: Workers;
}

/** Runs a call that has passed the gate, here or in a worker, and keeps an eye on its caller's rights meanwhile. */
export class Runner {
  readonly #parts: RunnerParts;

  constructor(parts: RunnerParts) {
    this.#parts = parts;
  }

  async dispatch(tool: Tool, call: ToolCall, progress?: Progress): Promise<object> {
    // The kernel does this for the inventory's own writes, since it knows which are dry runs.
    if (tool.isHosted && tool.effect !== "read" && call.caller.isFrozen) throw frozen();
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

  async resume(call: ToolCall): Promise<object> {
    const tool = this.#stored(call.tool);
    const caller = await this.#confirmAccess(call.caller, [tool]);
    return this.#execute(tool, { ...call, caller }, {});
  }

  #stored(name: string): Tool {
    const tool = this.#parts.catalogue.peek(name);
    if (!tool) throw new Error(`There is no tool ${name} to resume.`);
    return tool;
  }

  async #runApproved(held: HeldCall, approved: Approved, channel: Channel, progress: Progress): Promise<object> {
    const { authenticator, catalogue } = this.#parts;
    const tool = this.#stored(held.tool);
    const caller = await authenticator.programOf(held.caller);
    authorize(caller, tool);
    const args = asOf(approved.askedAt, () => tool.parse(held.sent));
    const call = { tool: tool.name, arguments: args, approved, caller, channel, toolsets: catalogue.toolsets };
    return this.dispatch(tool, call, progress);
  }

  #execute(tool: Tool, call: ToolCall, { budget, progress = unwatched }: Partial<ToolContext>) {
    const { caller, channel = {}, project, approved } = call;
    const used = new Set([tool]);
    const permitted = (name: string) => {
      const inner = this.#permitted(caller, name);
      used.add(inner);
      return inner;
    };
    const confirmAccess = async () => {
      if (approved) await this.#confirmApprover(approved);
      return this.#confirmAccess(caller, used, budget);
    };
    const runApproved: ToolContext["runApproved"] = (held, consent) =>
      this.#runApproved(held, consent, channel, progress);
    const actorIdsOf = (whose: Caller) => this.#parts.authenticator.idsOf(whose);
    const context = {
      caller,
      call,
      channel,
      project,
      permitted,
      confirmAccess,
      actorIdsOf,
      runApproved,
      progress,
      budget,
    };
    return tool.execute(call.arguments, context);
  }

  async #confirmApprover({ by }: Approved): Promise<void> {
    const present = await this.#parts.authenticator.present(by).catch((error) => {
      throw error instanceof ToolError ? refusedToApprover(error) : error;
    });
    if (present.role === by.role && isDeepStrictEqual(present.scopes, by.scopes)) return;
    const message = "Permission denied: your rights changed while this ran, so the proposal stays pending.";
    throw refusedToApprover({ code: "FORBIDDEN_ROLE", message });
  }

  async #confirmAccess(caller: Caller, tools: Iterable<Tool>, budget?: Budget): Promise<Caller> {
    // Long work on SQLite never lets the event loop turn, and a worker would not hear that its server is gone.
    if (!budget) await setImmediate();
    const present = await this.#parts.authenticator.present(caller);
    for (const tool of tools) authorize(present, tool);
    return present;
  }

  /** The outer tool exists, so an inner one that does not is a fault of its arguments. */
  #permitted(caller: Caller, name: string): Tool {
    const { catalogue } = this.#parts;
    const named = catalogue.peek(name);
    if (named && !catalogue.offers(named)) {
      throw new ToolError(
        "FORBIDDEN_TOOL",
        `Permission denied: ${name} is in the ${named.toolset} toolset, which is not offered here.`,
      );
    }
    try {
      const tool = catalogue.find(name);
      authorize(caller, tool);
      return tool;
    } catch (error) {
      throw error instanceof UnknownToolError ? invalid(error.message) : error;
    }
  }
}
