import {
  createMcpHandler,
  isLegacyRequest,
  type JSONRPCMessage,
  type JSONRPCRequest,
  METHOD_NOT_FOUND,
  SUPPORTED_PROTOCOL_VERSIONS,
  type Transport,
} from "@modelcontextprotocol/server";
import type { Tracer } from "@opentelemetry/api";
import { ERROR_CODES, type ToolError } from "../core/errors.js";
import { quote } from "../core/text.js";
import type { Identity } from "../gate/authenticator.js";
import { noCredentials } from "../gate/authenticator.js";
import type { Gate } from "../gate/gate.js";
import { answerBatch, BATCH_REVISION, batchJson, readBatch, requestsIn } from "./batches.js";
import { type DirectSession, directReply, type Era, eraOfPlainRequest } from "./direct.js";
import { protocolError } from "./error-forms.js";
import {
  calledToolOf,
  errorReply,
  INVALID_REQUEST,
  type Incoming,
  isRequest,
  methodOf,
  type RequestId,
  readMessage,
  requestIdOf,
} from "./messages.js";
import { RequestSpan } from "./request-span.js";
import { createServer, type Session } from "./server.js";
import { SessionIds } from "./session-ids.js";
import { registeredTracer } from "./tracer.js";

const DISCOVERY = new Set(["initialize", "server/discover", "ping", "tools/list"]);

export interface Exchange {
  request: Request;
  body: Uint8Array;
  gate: Gate;
  identity: Identity;
  /** For each call of a batch, since rights may change while it runs. */
  identifyAgain(): Promise<Identity>;
  /** Whether discovery is answered without credentials. */
  openDiscovery: boolean;
}

const jsonResponse = (body: string | Buffer, status: number) =>
  new Response(body, { status, headers: { "content-type": "application/json" } });

const json = (body: unknown, status: number) => jsonResponse(JSON.stringify(body), status);

const accepted = () => new Response(null, { status: 202 });

/** A refusal that comes before the protocol, in a form that an MCP client reads. */
export function refusalResponse(
  error: ToolError,
  id: RequestId | null = null,
  status: number = ERROR_CODES[error.code].http,
): Response {
  const { code, message, data } = protocolError(error);
  const response = json(errorReply(id, code, message, data), status);
  if (error.retryAfterSeconds) response.headers.set("retry-after", String(error.retryAfterSeconds));
  return response;
}

/** Serves both eras of MCP over HTTP, and keeps nothing between requests. */
export class McpOverHttp {
  readonly #sessionIds: SessionIds;
  readonly #sessions = new WeakMap<Request, Session>();
  readonly #modern = createMcpHandler(({ requestInfo }) => this.#serverFor(requestInfo), { legacy: "reject" });

  constructor(signingKey: string) {
    this.#sessionIds = new SessionIds(signingKey);
  }

  async answer(exchange: Exchange): Promise<Response> {
    const incoming = readMessage(exchange.body);
    return Array.isArray(incoming) ? this.#answerBatch(exchange, incoming) : this.#answerOne(exchange, incoming);
  }

  async #answerBatch(exchange: Exchange, values: unknown[]): Promise<Response> {
    const { request, gate } = exchange;
    // The header came after that revision, so MCP has a server assume it where there is none.
    const { entries, reply } = readBatch(values, request.headers.get("mcp-protocol-version") ?? BATCH_REVISION);
    if (!entries) return this.#answerOne(exchange, { reply });

    const requests = requestsIn(entries);
    const refusal = [undefined, ...requests].map((message) => refusalOf(exchange, message)).find(Boolean);
    if (refusal) {
      // Only a status makes a client sign in, so all of it is refused. Each request is still audited and traced.
      const identity = { ...exchange.identity, refusal };
      for (const message of requests) await this.#answerOne({ ...exchange, identity }, { message });
      return refusalResponse(refusal);
    }

    let { identity } = exchange;
    const answer = async (message: JSONRPCRequest) => {
      // A password that has just changed must not count as a wrong guess for each call.
      if (message !== requests[0] && !identity.refusal) identity = await exchange.identifyAgain();
      const response = await this.#answerOne({ ...exchange, identity }, { message }).catch((error) =>
        refusalResponse(gate.explain(error), message.id),
      );
      return response.text();
    };
    return this.#inHandshakeEra(request, undefined, async () => {
      const replies = await answerBatch(entries, answer);
      return replies.length > 0 ? jsonResponse(batchJson(replies), 200) : accepted();
    });
  }

  #answerOne(exchange: Exchange, incoming: Incoming): Promise<Response> {
    const { message } = incoming;
    const tracer = registeredTracer();
    if (!tracer || !message || !isRequest(message)) return this.#respond(exchange, incoming);
    return this.#respondInSpan(exchange, message, tracer);
  }

  async #respondInSpan(exchange: Exchange, message: JSONRPCRequest, tracer: Tracer): Promise<Response> {
    const { headers } = exchange.request;
    const revision = headers.get("mcp-protocol-version");
    const span = new RequestSpan(tracer, message, { catalogue: exchange.gate.catalogue, headers, revision });
    let reply: unknown;
    let sessionId: string | undefined;
    const onResult = (result: object) => {
      reply = { result };
    };
    try {
      const response = await span.run(() => this.#respond(exchange, { message }, onResult));
      // A client that keeps no session is given a new id at each request.
      const isInSession = message.method === "initialize" || headers.has("mcp-session-id");
      if (isInSession) sessionId = response.headers.get("mcp-session-id") ?? undefined;
      if (!span.isRecording || (reply && response.ok)) return response;
      // The body is the one place where every other way of answering tells its outcome.
      const text = await response.text();
      reply = parsedOrUndefined(text);
      return new Response(text, { status: response.status, headers: response.headers });
    } finally {
      span.end(reply, sessionId);
    }
  }

  async #respond(
    exchange: Exchange,
    { message, reply }: Incoming,
    onResult?: DirectSession["onResult"],
  ): Promise<Response> {
    const { request, gate, identity } = exchange;
    const id = message ? requestIdOf(message) : null;

    const refusal = refusalOf(exchange, message);
    if (refusal) {
      const toolName = message && calledToolOf(message);
      // The gate refuses it too, and audits that.
      if (identity.caller && toolName !== undefined) await gate.call(identity, toolName, undefined);
      return refusalResponse(refusal, id);
    }
    if (!message) return json(reply, 400);
    if (methodOf(message) === "subscriptions/listen") {
      return json(errorReply(id, METHOD_NOT_FOUND, "Method not found: this server pushes nothing."), 404);
    }

    const refusals: ToolError[] = [];
    const onRefusal = (error: ToolError) => refusals.push(error);
    const session: DirectSession = { gate, identify: () => identity, onRefusal, onResult };
    const response = await this.#dispatch(request, message, session);
    const [refused] = refusals;
    // The caller was revoked while its call ran.
    if (refused?.code === "TOKEN_REVOKED") return refusalResponse(refused, id);
    const isOutOfScope = refused?.code === "FORBIDDEN_TOOL" || refused?.code === "FORBIDDEN_PROJECT";
    return isOutOfScope ? new Response(response.body, { status: 403, headers: response.headers }) : response;
  }

  #dispatch(request: Request, message: JSONRPCMessage, session: DirectSession): Promise<Response> {
    if (isRequest(message)) {
      const era = eraOfPlainRequest(request, message);
      if (era === "modern") return answerDirectly(message, era, session);
      if (era === "handshake")
        return this.#inHandshakeEra(request, message, () => answerDirectly(message, era, session));
    }
    return this.#answerThroughSdk(request, message, session);
  }

  async #answerThroughSdk(request: Request, message: JSONRPCMessage, session: Session): Promise<Response> {
    if (await isLegacyRequest(request, message)) {
      return this.#inHandshakeEra(request, message, async () => json(await replyTo(message, session), 200));
    }
    this.#sessions.set(request, session);
    return this.#modern.fetch(request, { parsedBody: message });
  }

  /** The SDK's handler hands back only the request, so the session is found by it. */
  #serverFor(request: Request | undefined) {
    const session = request && this.#sessions.get(request);
    if (!session) throw new Error("The SDK asked for a server for a request that it was not given.");
    return createServer(session);
  }

  /** Checks that era's headers before `answer`, and puts a session id on what it gives. A batch has no `message`. */
  async #inHandshakeEra(
    request: Request,
    message: JSONRPCMessage | undefined,
    answer: () => Promise<Response>,
  ): Promise<Response> {
    const id = message ? requestIdOf(message) : null;
    const sent = request.headers.get("mcp-session-id");
    const known = sent && this.#sessionIds.isOurs(sent) ? sent : undefined;
    const version = request.headers.get("mcp-protocol-version");
    if (!message || methodOf(message) !== "initialize") {
      if (sent && !known)
        return json(errorReply(id, INVALID_REQUEST, "Session not found: send initialize again."), 404);
      if (version && !SUPPORTED_PROTOCOL_VERSIONS.includes(version)) {
        const problem = `Unsupported protocol version ${quote(version)}. Use one of ${SUPPORTED_PROTOCOL_VERSIONS.join(", ")}.`;
        return json(errorReply(id, INVALID_REQUEST, problem), 400);
      }
    }
    const response = message && id === null ? accepted() : await answer();
    response.headers.set("mcp-session-id", known ?? this.#sessionIds.issue());
    return response;
  }
}

/** The SDK answers a request that its client has dropped with no body. */
function parsedOrUndefined(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** Without credentials, only discovery passes, with what asks for nothing: a notification or a broken message. */
function refusalOf({ identity, openDiscovery }: Exchange, message: JSONRPCMessage | undefined): ToolError | undefined {
  if (identity.refusal) return identity.refusal;
  if (identity.caller) return undefined;
  const needsCaller = message && isRequest(message) && !DISCOVERY.has(message.method);
  return openDiscovery && !needsCaller ? undefined : noCredentials();
}

async function answerDirectly(request: JSONRPCRequest, era: Era, session: DirectSession): Promise<Response> {
  return jsonResponse(await directReply(request, era, session), 200);
}

/** The SDK's own HTTP transport answers 406 unless `Accept` names event streams, which are never sent here. */
function replyTo(request: JSONRPCMessage, session: Session): Promise<JSONRPCMessage> {
  return new Promise((resolve, reject) => {
    const transport: Transport = {
      start: async () => {},
      close: async () => {},
      send: async (reply) => resolve(reply),
    };
    createServer(session)
      .connect(transport)
      .then(() => transport.onmessage?.(request), reject);
  });
}
