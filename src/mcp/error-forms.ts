import { type CallToolResult, INVALID_PARAMS, ProtocolError } from "@modelcontextprotocol/server";
import { ERROR_CODES, type ToolError, UnknownToolError } from "../core/errors.js";
import { filled } from "../core/lists.js";
import type { Tool } from "../core/tool.js";

export function protocolError(error: ToolError): ProtocolError {
  const { code, message, retryAfterSeconds } = error;
  const data = filled({ code, retryAfterSeconds });
  if (error instanceof UnknownToolError) return new ProtocolError(INVALID_PARAMS, message, data);
  return new ProtocolError(ERROR_CODES[code].rpc, `${code}: ${message}`, data);
}

/** Docs tools fail with protocol errors. The others fail with a result that the model can read, where they can. */
export function failedCall(error: ToolError, tool: Tool | undefined): CallToolResult {
  const { code, message, retryAfterSeconds } = error;
  const isScope = code === "FORBIDDEN_TOOL" || code === "FORBIDDEN_PROJECT";
  if (isScope || error instanceof UnknownToolError || tool?.toolset === "docs") throw protocolError(error);
  const facts = filled({ ...error.details, code, retryAfterSeconds });
  return {
    isError: true,
    content: [{ type: "text", text: `${ERROR_CODES[code].category}: ${message}` }],
    _meta: Object.fromEntries(Object.entries(facts).map(([name, value]) => [`millwright/${name}`, value])),
  };
}
