import { z } from "zod";
import { type Caller, ROLES, type Role } from "./caller.js";
import { ERROR_CODES, invalid, messageOf, ToolError } from "./errors.js";
import type { JsonSchema } from "./json-schema.js";
import { isObject } from "./lists.js";
import { plainSchemaParser } from "./plain-schema.js";
import { declareTool, type Effect, roleOf, type Tool } from "./tool.js";

/** What a host's tool learns of whoever calls it. */
export type HostCaller = Readonly<Pick<Caller, "kind" | "id" | "name" | "tenantId" | "role" | "scopes" | "readOnly">>;

/** A zod 4 object, by its shape: the host's copy of zod need not be ours. */
interface ZodObjectLike {
  _zod: { output: object };
}

export type ToolInput = ZodObjectLike | (JsonSchema & { type: "object" });

// biome-ignore lint/suspicious/noExplicitAny: a plain schema gives no types, and its tool must be able to use its arguments.
type ArgumentsOf<Input> = Input extends ZodObjectLike ? Input["_zod"]["output"] : Record<string, any>;

export interface ToolDefinition<Input extends ToolInput = ToolInput> {
  name: string;
  description: string;
  effect: Effect;
  /** By default ROLE_VIEWER for a read, and ROLE_GESTIONNAIRE otherwise. */
  role?: Role;
  /** For a write that never changes or removes what is there. Some clients then skip their prompt. */
  onlyAdds?: boolean;
  input?: Input;
  execute(args: ArgumentsOf<Input>, context: { caller: HostCaller }): object | Promise<object>;
}

function problemOf({ name, description, effect, role, input, execute }: ToolDefinition): string | undefined {
  if (typeof name !== "string" || !/^[\w-]{1,40}$/.test(name)) return "name must be 1 to 40 letters, digits, _ or -";
  if (typeof description !== "string" || description.trim() === "") return "description is required";
  if (!["read", "write", "delete"].includes(effect)) return "effect must be read, write or delete";
  if (role !== undefined && !ROLES.includes(role)) return `role must be one of ${ROLES.join(", ")}`;
  if (input !== undefined && (input as JsonSchema | null)?.type !== "object")
    return 'input must be a zod 4 object, or a JSON Schema of type "object"';
  return typeof execute === "function" ? undefined : "execute must be a function";
}

/** Checks a tool's definition, and gives it back with its argument types inferred. */
export function defineTool<const Input extends ToolInput>(definition: ToolDefinition<Input>): ToolDefinition<Input> {
  const problem = isObject(definition) ? problemOf(definition) : "it must be an object";
  if (problem) throw invalid(`the tool ${JSON.stringify(definition?.name ?? "")}: ${problem}`);
  return definition;
}

/** By name, since a plugin may import another copy of this package. */
function asOurs(error: unknown): unknown {
  const { name, code, message, retryAfterSeconds } = Object(error) as ToolError;
  if (name !== "ToolError") return error;
  return Object.hasOwn(ERROR_CODES, code)
    ? new ToolError(code, message, { retryAfterSeconds })
    : new Error(`A ToolError has the unknown code ${code}.`, { cause: error });
}

const asHostSees = ({ kind, id, name, tenantId, role, scopes, readOnly }: Caller): HostCaller => ({
  kind,
  id,
  name,
  tenantId,
  role,
  scopes: [...scopes],
  readOnly,
});

export function hostTool(definition: ToolDefinition): Tool {
  const { name, description, effect, role, input = z.strictObject({}) } = defineTool(definition);
  const traits = {
    name,
    description,
    effect,
    role,
    onlyAdds: effect === "write" && definition.onlyAdds === true,
    isHosted: true,
  };
  const execute: Tool["execute"] = async (args, { caller }) => {
    try {
      const reply = await definition.execute(args as never, { caller: asHostSees(caller) });
      // Here, so that a reply that cannot be sent is audited as the fault that it is.
      const data: unknown = JSON.parse(JSON.stringify(reply ?? {}));
      return isObject(data) ? data : { result: data };
    } catch (error) {
      throw asOurs(error);
    }
  };
  try {
    if (!("_zod" in input)) return { ...traits, role: roleOf(traits), ...plainSchemaParser(input), execute };
    const object = input as z.ZodObject;
    const tool = declareTool({ ...traits, input: object.def.catchall ? object : object.strict(), execute });
    tool.schema();
    return tool;
  } catch (error) {
    throw invalid(`the tool "${name}": its input is not a usable schema. ${messageOf(error)}`);
  }
}
