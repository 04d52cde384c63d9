import type { JSONRPCMessage, JSONRPCRequest, Server } from "@modelcontextprotocol/server";
import type { Catalogue } from "../gate/catalogue.js";
import { RequestSpan } from "./request-span.js";
import { registeredTracer } from "./tracer.js";

/** The spans of one stdio connection, where requests overlap. */
export class StdioSpans {
  readonly #catalogue: Catalogue;
  readonly #byRequest = new WeakMap<JSONRPCMessage, RequestSpan>();

  constructor(catalogue: Catalogue) {
    this.#catalogue = catalogue;
  }

  /** `passedOn` is the copy of `request` that the SDK is given. */
  start(request: JSONRPCRequest, passedOn: JSONRPCRequest, revision: unknown): RequestSpan | undefined {
    const tracer = registeredTracer();
    if (!tracer) return undefined;
    const span = new RequestSpan(tracer, request, { catalogue: this.#catalogue, revision });
    this.#byRequest.set(passedOn, span);
    return span;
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
