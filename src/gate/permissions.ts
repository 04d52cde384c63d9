import { type Caller, hasRole, hasScope, isConfined, isHeld, isInPerson } from "../core/caller.js";
import { type ErrorCode, ToolError } from "../core/errors.js";
import type { Tool } from "../core/tool.js";

function scopeOf({ name, unlisted, followsWrites }: Tool): string | null {
  if (followsWrites) return null;
  return unlisted ? unlisted.scope : name;
}

/** Why a write that cannot wait for a person is refused to a caller whose writes must. */
function cannotBeHeld(caller: Caller, { name, effect, isHosted, unlisted }: Tool): string | undefined {
  if (effect === "read" || !isHeld(caller)) return undefined;
  if (unlisted?.profilesOnly) return `this profile's writes need approval, so ${name} takes a sign-in to the console`;
  if (isHosted && (effect === "delete" || caller.hold?.approval === "always"))
    return `your writes need approval, and ${name} cannot be previewed for it. Ask a person to do this`;
  return undefined;
}

function obstacle(caller: Caller, tool: Tool): [ErrorCode, string] | undefined {
  const { name, role, unlisted } = tool;
  const scope = scopeOf(tool);
  if (scope !== null && !hasScope(caller, "tool", scope))
    return ["FORBIDDEN_TOOL", `the scope tool:${scope} is required, and an admin can give it`];
  if (unlisted?.inPersonOnly && !isInPerson(caller))
    return ["FORBIDDEN_ROLE", `${name} takes a person's sign-in to the console, not a token or a password in a header`];
  if (unlisted?.profilesOnly && caller.kind !== "profile" && caller.kind !== "operator")
    return [
      "FORBIDDEN_ROLE",
      `${name} takes ${role === "ROLE_ADMIN" ? "an admin's" : "a person's"} own sign-in, not a token`,
    ];
  const isReadOnly = caller.readOnly && tool.effect !== "read";
  if (!hasRole(caller.role, role))
    return [
      "FORBIDDEN_ROLE",
      `${role} required for ${name}, and you are ${caller.role}${isReadOnly ? ", read-only" : ""}`,
    ];
  if (isReadOnly) return ["FORBIDDEN_ROLE", `${name} writes, and your access is read-only`];
  if (isConfined(caller) && unlisted && role === "ROLE_ADMIN")
    return ["FORBIDDEN_SITE", "you are confined to a site, and administration is for the whole tenant"];
  if (isConfined(caller) && tool.isHosted && tool.effect !== "read")
    return ["FORBIDDEN_SITE", `your writes are confined to a site, and there is no telling where ${name} writes`];
  const unheld = cannotBeHeld(caller, tool);
  return unheld ? ["FORBIDDEN_ROLE", unheld] : undefined;
}

export const mayRun = (caller: Caller, tool: Tool) => obstacle(caller, tool) === undefined;

/** A tool that takes no scope is shown only to those who may need it, or whose scopes take it in. */
export const isListedFor = (caller: Caller, tool: Tool) =>
  mayRun(caller, tool) && (!tool.followsWrites || isHeld(caller) || hasScope(caller, "tool", tool.name));

export function authorize(caller: Caller, tool: Tool): void {
  const [code, reason] = obstacle(caller, tool) ?? [];
  if (code) throw new ToolError(code, `Permission denied: ${reason}.`);
}
