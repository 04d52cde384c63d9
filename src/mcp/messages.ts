import {
  type JSONRPCErrorResponse,
  type JSONRPCMessage,
  type JSONRPCRequest,
  LATEST_PROTOCOL_VERSION,
  parseJSONRPCMessage,
} from "@modelcontextprotocol/server";
import { messageOf } from "../core/errors.js";
import { isObject } from "../core/lists.js";

export const LARGEST_MESSAGE_BYTES = 16 * 1024 * 1024;
export const TOO_LARGE = "The message is larger than 16 MB.";

export const MODERN_REVISION = "2026-07-28";

const PARSE_ERROR = -32700;
export const INVALID_REQUEST = -32600;

export type RequestId = string | number;

/** JSON-RPC wants a null id where the request's could not be read, which the SDK's type does not allow. */
export const errorReply = (id: RequestId | null, code: number, message: string, data?: unknown) =>
  ({ jsonrpc: "2.0", id, error: { code, message, data } }) as JSONRPCErrorResponse;

export const methodOf = (message: JSONRPCMessage) => ("method" in message ? message.method : undefined);

/** The SDK's `isJSONRPCRequest` would parse the whole message again. */
export const isRequest = (message: JSONRPCMessage): message is JSONRPCRequest => "method" in message && "id" in message;

export const requestIdOf = (message: JSONRPCMessage) => (isRequest(message) ? message.id : null);

const utf8 = new TextDecoder("utf-8", { fatal: true });

export type Incoming =
  { message: JSONRPCMessage; reply?: undefined } | { message?: undefined; reply: JSONRPCErrorResponse };

/** Step 1 of the gate: gives the message as the SDK needs it, the error to answer with, or a batch's unread values. */
export function readMessage(bytes: Uint8Array): Incoming | unknown[] {
  let value: unknown;
  try {
    value = JSON.parse(utf8.decode(bytes));
  } catch (error) {
    return {
      reply: errorReply(null, PARSE_ERROR, `Parse error: expected one JSON value in UTF-8. ${messageOf(error)}`),
    };
  }
  return Array.isArray(value) ? value : messageIn(value);
}

export function messageIn(value: unknown): Incoming {
  try {
    return { message: parseJSONRPCMessage(isObject(value) ? normalised(value) : value) };
  } catch {
    const id = isObject(value) && (typeof value.id === "string" || typeof value.id === "number") ? value.id : null;
    const expected = 'an object with "jsonrpc": "2.0", a method, and at most an id and an object of params';
    return { reply: errorReply(id, INVALID_REQUEST, `Invalid Request: expected ${expected}.`) };
  }
}

function normalised(message: Record<string, unknown>): Record<string, unknown> {
  const { params: given, ...envelope } = message;
  if (given !== undefined && given !== null && !isObject(given)) return message;
  const params = given ?? {};
  switch (message.method) {
    case "initialize": {
      const defaults = {
        protocolVersion: LATEST_PROTOCOL_VERSION,
        capabilities: {},
        clientInfo: { name: "unknown", version: "0" },
      };
      return { ...envelope, params: { ...defaults, ...params } };
    }
    case "tools/call":
      // Boxed, so that the SDK does not refuse odd arguments before the gate can explain and audit them.
      return {
        ...envelope,
        params: {
          ...params,
          name: typeof params.name === "string" ? params.name : "",
          arguments: { boxed: params.arguments },
        },
      };
    default:
      return given ? message : envelope;
  }
}

/** Undefined for any message but a `tools/call`. */
export function calledToolOf(message: JSONRPCMessage): string | undefined {
  if (!("method" in message) || message.method !== "tools/call") return undefined;
  const name = message.params?.name;
  return typeof name === "string" ? name : undefined;
}

/** The arguments of a `tools/call` that came through `readMessage`. */
export function unboxedArguments(box: unknown): unknown {
  const boxed = isObject(box) ? box.boxed : undefined;
  if (typeof boxed !== "string") return boxed;
  try {
    return JSON.parse(boxed || "{}");
  } catch {
    return boxed;
  }
}
