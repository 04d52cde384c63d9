import type { z } from "zod";
import { readArguments } from "./arguments.js";
import type { Budget } from "./budget.js";
import type { Caller, Role } from "./caller.js";
import { looksLikeId } from "./ids.js";
import { type JsonSchema, publishedSchema } from "./json-schema.js";
import { READY_SCHEMAS } from "./ready-schemas.js";

export const TOOLSETS = ["docs", "browse", "setup", "edit"] as const;
export type Toolset = (typeof TOOLSETS)[number];

export type Effect = "read" | "write" | "delete";

/** A folder of Markdown that the docs tools serve. */
export interface Project {
  id: string;
  slug: string;
  root: string;
}

/** Says how long work is going, to a person who may be watching. */
export type Progress = (text: string) => void;

export const unwatched: Progress = () => {};

/** How a call came in. */
export interface Channel {
  /** Where people open the console, when the server knows. */
  origin?: string;
  /** An agent pays for each character of a reply. */
  isMcp?: boolean;
}

/** What a caller adds to a write, so that it is made once and overwrites nobody. */
export interface Safeguards {
  /** The same call with the same key gets the first reply again. */
  key?: string;
  /** The plant's last change when the caller read what it is now changing, then any later ones that it knows of. */
  seen?: string[];
  /** What the dry run of this call gave. */
  digest?: string;
}

/** A reply's link to a page of the console. */
export function consoleLink({ origin }: Channel, path: string, query?: Record<string, string>): { url?: string } {
  return origin ? { url: `${origin}/#/${path}${query ? `?${new URLSearchParams(query)}` : ""}` } : {};
}

/** What the gate hands to a tool. */
export interface ToolContext {
  caller: Caller;
  call: Pick<ToolCall, "tool" | "arguments" | "sent" | "approved" | "safeguards">;
  channel: Channel;
  /** Set for the tools of the `docs` toolset. */
  project?: Project;
  /** Gives the tool of that name if the caller may run it on this server, and otherwise refuses as a direct call would. */
  permitted(name: string): Tool;
  /** Gives the caller as it is now. Refuses if it has since been revoked, or has lost a right that this call has used. */
  confirmAccess(): Promise<Caller>;
  /** The actors whose changes count as that caller's own. */
  actorIdsOf(caller: Caller): Promise<string[]>;
  /** Runs another caller's call, which this caller has approved. */
  runApproved(held: HeldCall, approved: Approved): Promise<object>;
  progress: Progress;
  /** Set while the call shares the event loop with other callers. */
  budget?: Budget;
}

/** What is kept of a call that waits for a person. */
export interface HeldCall {
  tool: string;
  sent: unknown;
  caller: Pick<Caller, "kind" | "id">;
}

/** A person's consent to one proposal. */
export interface Approved {
  proposalId: string;
  digest: string;
  askedAt: string;
  by: Caller;
}

/** A call as plain data, once it has passed the gate: it can be stored, sent to a worker, and run again. */
export interface ToolCall {
  tool: string;
  /** As the tool's `parse` gave them. */
  arguments: unknown;
  /** The arguments as they were sent, for a write that may be held or sent again. */
  sent?: unknown;
  safeguards?: Safeguards;
  approved?: Approved;
  caller: Caller;
  channel?: Channel;
  project?: Project;
  /** Those on offer where the call came in. */
  toolsets: readonly Toolset[];
}

/** A call as far as it went: it has no arguments if they were refused, and no reply if it failed. */
export interface AnsweredCall {
  caller: Caller;
  arguments?: unknown;
  reply?: unknown;
}

/** The usual `targetOf`. Only what looks like an id is kept, since a secret may have been given in its place. */
export const idAtStake = ({ arguments: args, reply }: AnsweredCall): string | undefined =>
  [Object(reply).id, Object(args).id].find((id) => typeof id === "string" && looksLikeId(id));

export interface ToolTraits {
  name: string;
  description: string;
  effect: Effect;
  /** Defaults to viewer for a read, and to gestionnaire otherwise. */
  role?: Role;
  /** A tool without one is in every set. */
  toolset?: Toolset;
  /** For a tool about the caller's own writes: it takes no scope, and is offered wherever there are writes. */
  followsWrites?: boolean;
  /** For a host's own tool: it does not write through the kernel, so it cannot be previewed or held. */
  isHosted?: boolean;
  /** For a write: it never changes or removes what is there. Some clients then skip their prompt. */
  onlyAdds?: boolean;
  /** For a write: sending it twice leaves the same state as sending it once. */
  idempotent?: boolean;
  /**
   * `whenLarge` starts on the event loop, and moves to a worker if it goes over its budget, so it must have no effect
   * until it ends. Without this, a tool never leaves the event loop.
   */
  usesWorker?: "always" | "whenLarge";
  /**
   * For what stands behind a resource or a route: it passes the gate, but cannot be listed or called by name.
   * `scope` is the listed tool whose scope it needs, if any.
   */
  unlisted?: { scope: string | null; profilesOnly?: boolean; inPersonOnly?: boolean };
  /** What the audit names as acted on. */
  targetOf?(call: AnsweredCall): string | undefined;
  /** The MCP resource that an unlisted tool reads. `{name}` in the URI is an argument with an enum. */
  resourceUri?: string;
}

export interface Tool extends ToolTraits {
  role: Role;
  /** The JSON Schema that clients see. */
  schema(): JsonSchema;
  /** Checks a client's arguments and applies the defaults. */
  parse(input: unknown): unknown;
  execute(args: unknown, context: ToolContext): object | Promise<object>;
}

export const roleOf = ({ role, effect }: ToolTraits) =>
  role ?? (effect === "read" ? "ROLE_VIEWER" : "ROLE_GESTIONNAIRE");

export interface ToolDeclaration<Input extends z.ZodObject> extends ToolTraits {
  input: Input;
  execute(args: z.output<Input>, context: ToolContext): object | Promise<object>;
}

export function declareTool<Input extends z.ZodObject>({ input, execute, ...traits }: ToolDeclaration<Input>): Tool {
  let published = Object.hasOwn(READY_SCHEMAS, traits.name) ? READY_SCHEMAS[traits.name] : undefined;
  const schema = () => {
    published ??= publishedSchema(input);
    return published;
  };
  return {
    ...traits,
    role: roleOf(traits),
    schema,
    parse: (raw) => readArguments(raw, input, schema()),
    execute: (args, context) => execute(args as z.output<Input>, context),
  };
}
