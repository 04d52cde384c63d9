import type { z } from "zod";
import type { Budget } from "../../core/budget.js";
import type { Caller } from "../../core/caller.js";
import type { Tool, ToolTraits } from "../../core/tool.js";
import { declareTool } from "../../core/tool.js";
import type { Workers } from "../../core/workers.js";
import type { Indexes } from "../../search/indexes.js";
import { metered } from "../../store/metered.js";
import type { Kernel } from "./pipeline.js";
import { makeChange } from "./pipeline.js";
import { refuseLargeScan } from "./plant-size.js";
import { Reader } from "./reader.js";
import { sharedItemsIn } from "./summary.js";
import type { UnitOfWork } from "./unit-of-work.js";

export interface Services extends Kernel {
  workers: Workers;
  indexes(): Promise<Indexes>;
}

/** A declaration that becomes a tool once it is given its services. */
export type InventoryTool = (services: Services) => Tool;

type Traits<Input> = Omit<ToolTraits, "effect"> & { input: Input };

/** Reads the caller's plant as it is at one instant, within the call's budget. */
export const readPlant = <T>(
  { records, schema }: Kernel,
  { caller, budget }: { caller: Pick<Caller, "tenantId">; budget?: Budget },
  read: (reader: Reader) => Promise<T>,
) => records.snapshot((db) => read(new Reader(metered(db, budget), caller.tenantId, schema)));

interface ReadDeclaration<Input extends z.ZodObject> extends Traits<Input> {
  /** Says that each of its statements finds its rows through an index. Other reads of a large plant go to a worker. */
  readsByKey?: boolean;
  run(args: z.output<Input>, reader: Reader): Promise<object>;
}

export function readTool<Input extends z.ZodObject>({
  run,
  readsByKey,
  ...traits
}: ReadDeclaration<Input>): InventoryTool {
  return (services) =>
    declareTool({
      effect: "read",
      toolset: "browse",
      usesWorker: "whenLarge",
      ...traits,
      execute: (args, context) =>
        readPlant(services, context, async (reader) => {
          if (context.budget && !readsByKey) await refuseLargeScan(reader);
          return run(args, reader);
        }),
    });
}

interface WriteDeclaration<Input extends z.ZodObject, Reply> extends Traits<Input> {
  effect?: "write" | "delete";
  /** Whether these arguments ask to run and roll back. */
  isDryRun?(args: z.output<Input>): boolean;
  run(args: z.output<Input>, work: UnitOfWork): Promise<Reply>;
  /** What a batch reports of this step, and what its label stands for. */
  idsOf(reply: Reply): string[];
}

/** The usual `idsOf`. */
export const ownId = ({ id }: { id: string }) => [id];

/** A write that can also be one step of a larger change. Its arguments are those that its `parse` gave. */
export interface StepTool extends Tool {
  step: {
    isDryRun(args: unknown): boolean;
    run(args: unknown, work: UnitOfWork): Promise<{ ids: string[]; warnings?: string[] }>;
  };
}

export const isStepTool = (tool: Tool): tool is StepTool => "step" in tool;

export function writeTool<Input extends z.ZodObject, Reply extends object>(
  declaration: WriteDeclaration<Input, Reply>,
): InventoryTool {
  const { run, isDryRun, idsOf, ...traits } = declaration;
  const parsed = (args: unknown) => args as z.output<Input>;
  const step: StepTool["step"] = {
    isDryRun: (args) => isDryRun?.(parsed(args)) ?? false,
    async run(args, work) {
      const reply = await run(parsed(args), work);
      const { warnings }: { warnings?: string[] } = reply;
      return { ids: idsOf(reply), warnings };
    },
  };

  async function runAlone(args: z.output<Input>, work: UnitOfWork) {
    const reply = await run(args, work);
    const shared = sharedItemsIn(work);
    if (shared.length === 0) return reply;
    return { ...reply, machinesAffected: (await work.schema.subjects.machinesHolding(work, shared)).size };
  }

  return (services): StepTool => ({
    step,
    ...declareTool({
      effect: "write",
      toolset: "edit",
      usesWorker: "whenLarge",
      ...traits,
      execute: (args, context) =>
        makeChange(services, context, { tool: traits.name, dryRun: isDryRun?.(args) }, (work) => runAlone(args, work)),
    }),
  });
}
