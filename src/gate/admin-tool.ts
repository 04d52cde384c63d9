import { z } from "zod";
import { declareTool, type Effect, idAtStake, type Tool, type ToolContext, type ToolTraits } from "../core/tool.js";

/** Declares what stands behind a route of /api/admin, or a command. */
export function adminTool<Shape extends z.ZodRawShape>(
  name: string,
  effect: Effect,
  description: string,
  shape: Shape,
  run: (args: z.output<z.ZodObject<Shape>>, tenantId: string, context: ToolContext) => Promise<object>,
  traits: Partial<Pick<ToolTraits, "unlisted" | "usesWorker" | "targetOf">> = {},
): Tool {
  return declareTool({
    name: `admin:${name}`,
    description,
    effect,
    role: "ROLE_ADMIN",
    usesWorker: effect === "read" ? "whenLarge" : undefined,
    // A token is an agent's, and an agent must not be able to give itself more rights.
    unlisted: { scope: null, profilesOnly: true },
    targetOf: effect === "read" ? undefined : idAtStake,
    ...traits,
    input: z.strictObject(shape),
    execute: (args, context) => run(args, context.caller.tenantId, context),
  });
}

export const items = async (list: Promise<object[]>) => ({ items: await list });
