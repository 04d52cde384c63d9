import {
  type JSONRPCRequest,
  PROTOCOL_VERSION_META_KEY,
  SUPPORTED_PROTOCOL_VERSIONS,
} from "@modelcontextprotocol/server";
import { type Context, context, type Span, type Tracer } from "@opentelemetry/api";
import { ERROR_CODES } from "../core/errors.js";
import { filled, isObject } from "../core/lists.js";
import type { Catalogue } from "../gate/catalogue.js";
import { MODERN_REVISION } from "./messages.js";
import { PROMPTS } from "./prompt-texts.js";
import { markFailed, startServerSpan } from "./tracer.js";

// The SDK's own `openTelemetry` option stays off: it records error messages and whatever name or URI a caller sends,
// and never sees the requests that are refused or answered before it. Here, a caller's text must be a known value.

const METHODS = [
  "completion/complete",
  "initialize",
  "logging/setLevel",
  "ping",
  "prompts/get",
  "prompts/list",
  "resources/list",
  "resources/read",
  "resources/subscribe",
  "resources/templates/list",
  "resources/unsubscribe",
  "server/discover",
  "subscriptions/listen",
  "tools/call",
  "tools/list",
];
const REVISIONS = [MODERN_REVISION, ...SUPPORTED_PROTOCOL_VERSIONS];
const PROMPT_NAMES = PROMPTS.map(({ name }) => name);
const CODES = Object.keys(ERROR_CODES);

/** The conventions do not count these as failures of the server. */
const CALLER_MISTAKES = [-32700, -32600, -32601, -32602, -32002];

const COUNTER_OR_UUID = /^(?:\d{1,16}|[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12})$/i;

const among = (known: readonly string[], value: unknown) => known.find((each) => each === value);

const fieldsOf = (value: unknown) => (isObject(value) ? value : {});

interface Arrival {
  catalogue: Catalogue;
  /** Absent on stdio. */
  headers?: Headers;
  /** What the transport knows, for a request that does not name its own. */
  revision?: unknown;
}

/** The span of one request, as OpenTelemetry's conventions for MCP describe it. */
export class RequestSpan {
  readonly #span: Span;
  readonly #inside: Context;
  readonly #request: JSONRPCRequest;

  constructor(tracer: Tracer, request: JSONRPCRequest, { catalogue, headers, revision }: Arrival) {
    const { name, _meta: meta } = request.params ?? {};
    const method = among(METHODS, request.method) ?? "_OTHER";
    const isCall = method === "tools/call";
    const tool = isCall ? catalogue.peek(String(name))?.name : undefined;
    const prompt = method === "prompts/get" ? among(PROMPT_NAMES, name) : undefined;
    const target = tool ?? prompt;
    const attributes = filled({
      "mcp.method.name": method,
      "mcp.protocol.version": among(REVISIONS, meta?.[PROTOCOL_VERSION_META_KEY] ?? revision),
      "jsonrpc.request.id": COUNTER_OR_UUID.exec(String(request.id))?.[0],
      "gen_ai.operation.name": isCall ? "execute_tool" : undefined,
      "gen_ai.tool.name": tool,
      "gen_ai.prompt.name": prompt,
      "network.transport": headers ? "tcp" : "pipe",
      "network.protocol.name": headers && "http",
    });
    const started = startServerSpan(tracer, target ? `${method} ${target}` : method, attributes, { headers, meta });
    this.#span = started.span;
    this.#inside = started.inside;
    this.#request = request;
  }

  /** False when the sampler has left it out. */
  get isRecording(): boolean {
    return this.#span.isRecording();
  }

  /** The spans that `work` starts are children of this one. */
  run<Value>(work: () => Value): Value {
    return context.with(this.#inside, work);
  }

  /** Anything but a JSON-RPC reply counts as a failure. */
  end(reply: unknown, sessionId?: string): void {
    const { result, error } = fieldsOf(reply);
    if (isObject(result)) this.#noteResult(result);
    else if (isObject(error)) this.#noteError(error);
    else markFailed(this.#span, "_OTHER");
    this.#note("mcp.session.id", sessionId);
    this.#span.end();
  }

  #noteResult({ isError, protocolVersion, _meta }: Record<string, unknown>): void {
    const { method, params } = this.#request;
    if (method === "initialize") this.#note("mcp.protocol.version", among(REVISIONS, protocolVersion));
    // A URI that could be read is one of the server's own.
    if (method === "resources/read") this.#note("mcp.resource.uri", String(params?.uri));
    if (isError !== true) return;
    markFailed(this.#span, "tool_error");
    this.#note("millwright.error.code", among(CODES, fieldsOf(_meta)["millwright/code"]));
  }

  #noteError({ code, data }: Record<string, unknown>): void {
    this.#note("rpc.response.status_code", String(code));
    this.#note("millwright.error.code", among(CODES, fieldsOf(data).code));
    if (!CALLER_MISTAKES.includes(Number(code))) markFailed(this.#span, String(code));
  }

  #note(attribute: string, value: string | undefined): void {
    if (value !== undefined) this.#span.setAttribute(attribute, value);
  }
}
