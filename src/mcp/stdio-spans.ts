import type { JSONRPCMessage, JSONRPCRequest, Server } from "@modelcontextprotocol/server";
import type { Catalogue } from "../gate/catalogue.js";
import type { RequestId } from "./messages.js";
import { RequestSpan } from "./request-span.js";
import { registeredTracer } from "./tracer.js";

/** The spans of one stdio connection, where requests overlap and a reply names its request only by an id. */
export class StdioSpans {
  readonly #catalogue: Catalogue;
  readonly #byRequest = new WeakMap<JSONRPCMessage, RequestSpan>();
  /** Lists, since a client may send an id again before it is answered. */
  readonly #unanswered = new Map<RequestId, RequestSpan[]>();
  #revision: unknown;

  constructor(catalogue: Catalogue) {
    this.#catalogue = catalogue;
  }

  start(request: JSONRPCRequest): void {
    const tracer = registeredTracer();
    if (!tracer) return;
    const span = new RequestSpan(tracer, request, { catalogue: this.#catalogue, revision: this.#revision });
    this.#byRequest.set(request, span);
    this.#unanswered.set(request.id, [...(this.#unanswered.get(request.id) ?? []), span]);
  }

  end(reply: JSONRPCMessage): void {
    if (this.#unanswered.size === 0 || !("id" in reply) || reply.id === undefined) return;
    const spans = this.#unanswered.get(reply.id) ?? [];
    spans.shift()?.end(reply);
    if (spans.length === 0) this.#unanswered.delete(reply.id);
    // Only the reply to `initialize` has one.
    if ("result" in reply) this.#revision = reply.result.protocolVersion ?? this.#revision;
  }

  /** The SDK queues requests on their way to `server`, and would run them all in the context of the first. */
  activeIn(server: Server): Server {
    const connect = server.connect.bind(server);
    server.connect = async (channel) => {
      await connect(channel);
      const deliver = channel.onmessage;
      channel.onmessage = (message, extra) => {
        const span = this.#byRequest.get(message);
        return span ? span.run(() => deliver?.(message, extra)) : deliver?.(message, extra);
      };
    };
    return server;
  }
}
