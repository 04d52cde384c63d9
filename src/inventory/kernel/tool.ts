import type { z } from "zod";
import { declareTool, type Tool, type ToolTraits } from "../../core/tool.js";
import type { Indexes } from "../../search/indexes.js";
import type { Records } from "../../store/store.js";
import { makeChange } from "./pipeline.js";
import { Reader } from "./reader.js";
import { machinesHolding, sharedItemsIn } from "./summary.js";
import type { UnitOfWork } from "./unit-of-work.js";

export interface Services {
  records: Records;
  indexes(): Promise<Indexes>;
}

/** A declaration that becomes a tool once it is given its services. */
export type InventoryTool = (services: Services) => Tool;

type Traits<Input> = Omit<ToolTraits, "effect"> & { input: Input };

export function readTool<Input extends z.ZodObject>({
  run,
  ...traits
}: Traits<Input> & { run(args: z.output<Input>, reader: Reader): Promise<object> }): InventoryTool {
  return ({ records }) =>
    declareTool({
      effect: "read",
      toolset: "browse",
      ...traits,
      execute: (args, { caller }) => records.snapshot((db) => run(args, new Reader(db, caller.tenantId))),
    });
}

interface WriteDeclaration<Input extends z.ZodObject> extends Traits<Input> {
  effect?: "write" | "delete";
  /** Whether these arguments ask to run and roll back. */
  isDryRun?(args: z.output<Input>): boolean;
  run(args: z.output<Input>, work: UnitOfWork): Promise<object>;
}

/** A write that can also be one step of a larger change. */
export interface StepTool extends Tool {
  step: Pick<WriteDeclaration<z.ZodObject>, "run" | "isDryRun">;
}

export const isStepTool = (tool: Tool): tool is StepTool => "step" in tool;

export function writeTool<Input extends z.ZodObject>({
  run,
  isDryRun,
  ...traits
}: WriteDeclaration<Input>): InventoryTool {
  return ({ records }): StepTool => ({
    step: { run, isDryRun } as StepTool["step"],
    ...declareTool({
      effect: "write",
      toolset: "edit",
      ...traits,
      execute: (args, { caller }) =>
        makeChange(records, { caller, tool: traits.name, dryRun: isDryRun?.(args) }, async (work) => {
          const reply = await run(args, work);
          const shared = sharedItemsIn(work.edits);
          return shared.length > 0 ? { ...reply, machinesAffected: (await machinesHolding(work, shared)).size } : reply;
        }),
    }),
  });
}
