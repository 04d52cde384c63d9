import type { z } from "zod";
import type { Budget } from "../../core/budget.js";
import type { Caller } from "../../core/caller.js";
import { filled } from "../../core/lists.js";
import type { Channel, Effect, Project, Tool, ToolContext, ToolTraits } from "../../core/tool.js";
import { declareTool } from "../../core/tool.js";
import type { Workers } from "../../core/workers.js";
import type { Indexes } from "../../search/indexes.js";
import { metered } from "../../store/metered.js";
import type { Changed, Kernel } from "./pipeline.js";
import { makeChange } from "./pipeline.js";
import { refuseLargeScan } from "./plant-size.js";
import { Reader } from "./reader.js";
import { checkRules } from "./rules.js";
import type { Summary } from "./summary.js";
import { sharedItemsIn, summaryOf } from "./summary.js";
import type { UnitOfWork } from "./unit-of-work.js";

/** A hit in a project of Markdown pages. */
export interface ProjectPassage {
  project: string;
  path: string;
  title: string;
  section: string | null;
  excerpt: string;
  url?: string;
}

export interface Services extends Kernel {
  /** For what can be made again, and is slow to. */
  cacheFolder: string;
  workers: Workers;
  indexes(): Promise<Indexes>;
  /** Those that the caller's scopes open. */
  projectsOf(caller: Caller): Promise<Project[]>;
  searchProjects(
    context: ToolContext,
    query: string,
    k: number,
  ): Promise<{ hits: ProjectPassage[]; notices: (string | undefined)[] }>;
}

/** A declaration that becomes a tool once it is given its services. Its name and its reply show in its type. */
export interface InventoryTool<Name extends string = string, Reply = unknown> {
  name: Name;
  build(services: Services): Tool;
  /** Never set: it only carries the type. */
  reply?: Reply;
}

interface Traits<Name, Input> extends Omit<ToolTraits, "name" | "effect"> {
  name: Name & string;
  input: Input;
}

interface Declaration<Name, Input extends z.ZodObject, Reply> extends Traits<Name, Input> {
  effect: Effect;
  execute(args: z.output<Input>, context: ToolContext, services: Services): Promise<Reply>;
}

/** For a tool that is more than one read or one write. */
export function inventoryTool<Name extends string, Input extends z.ZodObject, Reply extends object>({
  execute,
  ...traits
}: Declaration<Name, Input, Reply>): InventoryTool<Name, Reply> {
  const build = (services: Services) =>
    declareTool({ ...traits, execute: (args, context) => execute(args, context, services) });
  return { name: traits.name, build };
}

/** Reads the caller's plant as it is at one instant, within the call's budget. */
export const readPlant = <T>(
  { records, schema }: Kernel,
  { caller, channel, budget }: { caller: Pick<Caller, "tenantId">; channel?: Channel; budget?: Budget },
  read: (reader: Reader) => Promise<T>,
) => records.snapshot((db) => read(new Reader(metered(db, budget), caller.tenantId, schema, channel)));

interface ReadDeclaration<Name, Input extends z.ZodObject, Reply> extends Traits<Name, Input> {
  /** Says that each of its statements finds its rows through an index. Other reads of a large plant go to a worker. */
  readsByKey?: boolean;
  run(args: z.output<Input>, reader: Reader, call: { services: Services; budget?: Budget }): Promise<Reply>;
}

export function readTool<Name extends string, Input extends z.ZodObject, Reply extends object>({
  run,
  readsByKey,
  ...traits
}: ReadDeclaration<Name, Input, Reply>): InventoryTool<Name, Reply> {
  return inventoryTool<Name, Input, Reply>({
    effect: "read",
    toolset: "browse",
    usesWorker: "whenLarge",
    ...traits,
    execute: (args, context, services) =>
      readPlant(services, context, async (reader) => {
        if (context.budget && !readsByKey) await refuseLargeScan(reader);
        return { ...(await run(args, reader, { services, budget: context.budget })), ...reader.understood };
      }),
  });
}

interface WriteDeclaration<Name, Input extends z.ZodObject, Reply> extends Traits<Name, Input> {
  effect?: "write" | "delete";
  /** Whether these arguments ask to run and roll back. */
  isDryRun?(args: z.output<Input>): boolean;
  run(args: z.output<Input>, work: UnitOfWork): Promise<Reply>;
  /** What a batch reports of this step, and what its label stands for. */
  idsOf(reply: NoInfer<Reply>): string[];
  /** What else a batch reports of it, besides its warnings. */
  inBatch?(reply: NoInfer<Reply>): object;
  /** Called alone, it ends its reply with a summary that lists this many records. */
  summarises?: number;
}

/** The usual `idsOf`. */
export const ownId = ({ id }: { id: string }) => [id];

/** A write that can also be one step of a larger change. Its arguments are those that its `parse` gave. */
export interface StepTool extends Tool {
  step: {
    isDryRun(args: unknown): boolean;
    run(args: unknown, work: UnitOfWork): Promise<{ ids: string[]; details: object }>;
  };
}

export const isStepTool = (tool: Tool): tool is StepTool => "step" in tool;

export function writeTool<Name extends string, Input extends z.ZodObject, Reply extends object>(
  declaration: WriteDeclaration<Name, Input, Reply>,
): InventoryTool<Name, Changed<Reply & { machinesAffected?: number; summary?: Summary }>> {
  const { run, isDryRun, idsOf, inBatch, summarises, ...traits } = declaration;
  const parsed = (args: unknown) => args as z.output<Input>;
  const step: StepTool["step"] = {
    isDryRun: (args) => isDryRun?.(parsed(args)) ?? false,
    async run(args, work) {
      const reply = await run(parsed(args), work);
      const { warnings }: { warnings?: string[] } = reply;
      return { ids: idsOf(reply), details: { ...inBatch?.(reply), ...filled({ warnings }) } };
    },
  };

  async function runAlone(args: z.output<Input>, work: UnitOfWork) {
    const reply = await run(args, work);
    if (summarises) {
      // A summary names what rows point at, which a broken rule may leave dangling.
      await checkRules(work);
      return { ...reply, summary: await summaryOf(work, summarises) };
    }
    const shared = sharedItemsIn(work);
    if (shared.length === 0) return reply;
    return { ...reply, machinesAffected: (await work.schema.subjects.machinesHolding(work, shared)).size };
  }

  const { name, build } = inventoryTool<Name, Input, object>({
    effect: "write",
    toolset: "edit",
    usesWorker: "whenLarge",
    ...traits,
    execute: (args, context, services) =>
      makeChange(services, context, { tool: traits.name, dryRun: isDryRun?.(args) }, (work) => runAlone(args, work)),
  });
  return { name, build: (services): StepTool => ({ ...build(services), step }) };
}
