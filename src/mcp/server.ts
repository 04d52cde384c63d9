import { type CallToolResult, type ListToolsResult, Server } from "@modelcontextprotocol/server";
import type { ToolError } from "../core/errors.js";
import { VERSION } from "../core/version.js";
import type { Identity } from "../gate/authenticator.js";
import type { Gate } from "../gate/gate.js";
import { failedCall, protocolError } from "./error-forms.js";
import { instructionsFor } from "./instructions.js";
import { unboxedArguments } from "./messages.js";
import { servePrompts } from "./prompts.js";
import { serveResources } from "./resources.js";

/** One caller's way to the gate. */
export interface Session {
  gate: Gate;
  /** Asked at every request, so that a revocation reaches a running process. */
  identify(): Identity | Promise<Identity>;
  onRefusal?(error: ToolError): void;
}

// A list depends on the caller's rights, which can change at any moment.
export const UNCACHED = { ttlMs: 0, cacheScope: "private" } as const;

export const SERVER_INFO = { name: "millwright", version: VERSION };

export async function listTools({ gate, identify }: Session) {
  try {
    const { caller, refusal } = await identify();
    if (refusal) throw refusal;
    return { tools: await gate.list(caller) };
  } catch (error) {
    throw protocolError(gate.explain(error));
  }
}

export async function callTool(
  { gate, identify, onRefusal }: Session,
  name: string,
  boxedArguments: unknown,
): Promise<CallToolResult> {
  const { data, error } = await gate.call(await identify(), name, unboxedArguments(boxedArguments), { isMcp: true });
  if (!error) return { content: [{ type: "text", text: JSON.stringify(data) }], structuredContent: { ...data } };
  onRefusal?.(error);
  return failedCall(error, gate.catalogue.peek(name));
}

/** The SDK's low-level server: its `McpServer` would refuse calls before the gate could audit them. */
export function createServer(session: Session): Server {
  const { gate } = session;
  const hasInventory = gate.catalogue.toolsets.includes("browse");
  const server = new Server(SERVER_INFO, {
    capabilities: { tools: { listChanged: false }, ...(hasInventory && { resources: {}, prompts: {} }) },
    instructions: instructionsFor(gate.catalogue),
    cacheHints: {
      "tools/list": UNCACHED,
      "prompts/list": UNCACHED,
      "resources/list": UNCACHED,
      "resources/templates/list": UNCACHED,
      "resources/read": UNCACHED,
    },
  });

  // Every input schema has an object at its root, which the type of a JSON Schema does not say.
  server.setRequestHandler("tools/list", () => listTools(session) as Promise<ListToolsResult>);
  server.setRequestHandler("tools/call", ({ params }) => callTool(session, params.name, params.arguments));
  if (hasInventory) for (const serve of [serveResources, servePrompts]) serve(server, session);
  return server;
}
