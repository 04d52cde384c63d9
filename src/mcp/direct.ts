import {
  CLIENT_CAPABILITIES_META_KEY,
  CLIENT_INFO_META_KEY,
  isJsonContentType,
  isSpecType,
  type JSONRPCRequest,
  PROTOCOL_VERSION_META_KEY,
  ProtocolError,
  SERVER_INFO_META_KEY,
  SUPPORTED_PROTOCOL_VERSIONS,
} from "@modelcontextprotocol/server";
import type { ToolDescription } from "../gate/catalogue.js";
import { calledToolOf, errorReply, MODERN_REVISION } from "./messages.js";
import { callTool, listTools, SERVER_INFO, type Session, UNCACHED } from "./server.js";

// Building the SDK's server for a request costs as much as the rest of a call. So the two usual requests skip it when
// there is nothing else in them. Anything unusual or wrong goes to the SDK, and a test holds both to the same replies.

export type Era = "modern" | "handshake";

export interface DirectSession extends Session {
  /** Told a result before it becomes bytes, which would be slow to read back. A list comes without its tools. */
  onResult?(result: object): void;
}

const ENVELOPE = [PROTOCOL_VERSION_META_KEY, CLIENT_CAPABILITIES_META_KEY, CLIENT_INFO_META_KEY];
const PARAMS = new Map([
  ["tools/call", ["name", "arguments", "_meta"]],
  ["tools/list", ["_meta"]],
]);

const areAmong = (keys: string[], known: string[]) => keys.every((key) => known.includes(key));

/** Undefined for a request that is left to the SDK. */
export function eraOfPlainRequest({ headers }: Request, { method, params = {} }: JSONRPCRequest): Era | undefined {
  const keys = PARAMS.get(method);
  if (!keys || !areAmong(Object.keys(params), keys)) return undefined;
  const version = headers.get("mcp-protocol-version");
  const meta: Record<string, unknown> = params._meta ?? {};
  // Other keys, such as a progress token or a client's own, change nothing in a reply.
  const reserved = Object.keys(meta).filter((key) => key.startsWith("io.modelcontextprotocol/"));
  if (reserved.length === 0)
    return version === null || SUPPORTED_PROTOCOL_VERSIONS.includes(version) ? "handshake" : undefined;
  const isPlain =
    version === MODERN_REVISION &&
    isJsonContentType(headers.get("content-type")) &&
    headers.get("mcp-method") === method &&
    headers.get("mcp-name") === (params.name ?? null) &&
    areAmong(reserved, ENVELOPE) &&
    meta[PROTOCOL_VERSION_META_KEY] === version &&
    isSpecType.ClientCapabilities(meta[CLIENT_CAPABILITIES_META_KEY]) &&
    (meta[CLIENT_INFO_META_KEY] === undefined || isSpecType.Implementation(meta[CLIENT_INFO_META_KEY]));
  return isPlain ? "modern" : undefined;
}

const written = new WeakMap<ToolDescription, Buffer>();

/** A tool's JSON after a comma, written once. */
function bytesOf(tool: ToolDescription): Buffer {
  const bytes = written.get(tool) ?? Buffer.from(`,${JSON.stringify(tool)}`);
  written.set(tool, bytes);
  return bytes;
}

async function listReply(id: JSONRPCRequest["id"], session: DirectSession, besides: object): Promise<Buffer> {
  const [first, ...others] = (await listTools(session)).tools.map(bytesOf);
  session.onResult?.(besides);
  const empty = JSON.stringify({ jsonrpc: "2.0", id, result: { ...besides, tools: [] } });
  const end = "]}}";
  const tools = first ? [first.subarray(1), ...others] : [];
  return Buffer.concat([Buffer.from(empty.slice(0, -end.length)), ...tools, Buffer.from(end)]);
}

/** Answers a `tools/call` or a `tools/list` that `eraOfPlainRequest` has accepted. */
export async function directReply(request: JSONRPCRequest, era: Era, session: DirectSession): Promise<string | Buffer> {
  const { id, params } = request;
  const toolName = calledToolOf(request);
  const isModern = era === "modern";
  const meta = { [SERVER_INFO_META_KEY]: SERVER_INFO };
  try {
    if (toolName === undefined)
      return await listReply(id, session, isModern ? { resultType: "complete", ...UNCACHED, _meta: meta } : {});
    const outcome = await callTool(session, toolName, params?.arguments);
    const result = isModern ? { ...outcome, resultType: "complete", _meta: { ...outcome._meta, ...meta } } : outcome;
    session.onResult?.(result);
    return JSON.stringify({ jsonrpc: "2.0", id, result });
  } catch (error) {
    if (!(error instanceof ProtocolError)) throw error;
    return JSON.stringify(errorReply(id, error.code, error.message, error.data));
  }
}
