import type { Readable } from "node:stream";
import {
  INTERNAL_ERROR,
  type JSONRPCMessage,
  type JSONRPCRequest,
  type JSONRPCResponse,
  METHOD_NOT_FOUND,
  type Transport,
} from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import { within } from "../core/timeout.js";
import { answerBatch, batchJson, readBatch, requestsIn } from "./batches.js";
import {
  errorReply,
  INVALID_REQUEST,
  type Incoming,
  isRequest,
  LARGEST_MESSAGE_BYTES,
  readMessage,
  TOO_LARGE,
} from "./messages.js";
import { createServer, type Session } from "./server.js";
import { StdioSpans } from "./stdio-spans.js";

const NEWLINE = 10;
const MOST_IN_FLIGHT = 256;
/** How long cancelled calls have, once the input has ended, to finish and reach the audit. */
const CANCELLED_WAIT_MS = 10_000;

/** Yields each line's bytes, or undefined for a line too long to keep. */
async function* linesOf(input: AsyncIterable<Buffer>): AsyncGenerator<Buffer | undefined> {
  let parts: Buffer[] = [];
  let size = 0;
  const keep = (part: Buffer) => {
    size += part.length;
    if (size > LARGEST_MESSAGE_BYTES) parts = [];
    else parts.push(part);
  };
  const take = () => {
    const line = size > LARGEST_MESSAGE_BYTES ? undefined : Buffer.concat(parts);
    parts = [];
    size = 0;
    return line;
  };
  for await (const chunk of input) {
    let start = 0;
    for (let end = chunk.indexOf(NEWLINE); end >= 0; end = chunk.indexOf(NEWLINE, start)) {
      keep(chunk.subarray(start, end));
      yield take();
      start = end + 1;
    }
    keep(chunk.subarray(start));
  }
  yield take();
}

/** The SDK's stdio transport ignores bad lines and drops pending replies at the end of input. This one does neither. */
class LineTransport implements Transport {
  onmessage?: Transport["onmessage"];
  onclose?: () => void;
  readonly #write: (line: string) => Promise<void>;
  readonly #spans: StdioSpans;
  /** The requests that are read and not finished, and those of them whose reply is still wanted. */
  readonly #unfinished = new Set<JSONRPCRequest>();
  readonly #wanted = new Set<JSONRPCRequest>();
  /** By an id of our own: a client may use one of its ids again, while a cancelled call still runs under it. */
  readonly #onReply = new Map<unknown, (reply: JSONRPCResponse) => void>();
  #lastId = 0;
  #handshake: Promise<unknown> | undefined;
  #revision: unknown;
  #onFinish = () => {};

  constructor(write: (line: string) => Promise<void>, spans: StdioSpans) {
    this.#write = write;
    this.#spans = spans;
  }

  async start(): Promise<void> {}

  async close(): Promise<void> {
    this.onclose?.();
  }

  async send(message: JSONRPCMessage): Promise<void> {
    if ("method" in message) return this.#put(message);
    this.#onReply.get(message.id)?.(message);
    this.#onReply.delete(message.id);
  }

  #put(message: JSONRPCMessage): Promise<void> {
    return this.#write(`${JSON.stringify(message)}\n`);
  }

  async #until(isMet: () => boolean): Promise<void> {
    while (!isMet()) {
      await new Promise<void>((resolve) => {
        this.#onFinish = resolve;
      });
    }
  }

  async #replyTo(request: JSONRPCRequest): Promise<string> {
    const { id, method } = request;
    const passedOn = { ...request, id: ++this.#lastId };
    const span = this.#spans.start(request, passedOn, this.#revision);
    const reply = await new Promise<JSONRPCResponse>((resolve) => {
      if (method === "subscriptions/listen")
        return resolve(errorReply(id, METHOD_NOT_FOUND, "Method not found: this server pushes nothing."));
      this.#onReply.set(passedOn.id, resolve);
      this.onmessage?.(passedOn);
    });
    span?.end(reply);
    if (method === "initialize" && "result" in reply) this.#revision = reply.result.protocolVersion;
    try {
      return JSON.stringify({ ...reply, id });
    } catch {
      return JSON.stringify(errorReply(id, INTERNAL_ERROR, "Internal error: the result is not JSON."));
    }
  }

  /** Holds `requests` as unfinished while `answer` runs. */
  async #track(requests: JSONRPCRequest[], answer: () => Promise<void>): Promise<void> {
    const sets = [this.#unfinished, this.#wanted];
    for (const set of sets) for (const request of requests) set.add(request);
    try {
      await answer();
    } finally {
      for (const set of sets) for (const request of requests) set.delete(request);
      this.#onFinish();
    }
  }

  /** A call is never stopped half way, so a cancelled one runs to its end and is audited. Only its reply is dropped. */
  #noteCancellation(message: JSONRPCMessage | undefined): void {
    if (!message || !("method" in message) || "id" in message || message.method !== "notifications/cancelled") return;
    for (const request of this.#wanted)
      if (request.id === message.params?.requestId && request.method !== "initialize") this.#wanted.delete(request);
  }

  async #receive(line: Buffer | undefined): Promise<void> {
    if (!line) return this.#put(errorReply(null, INVALID_REQUEST, `Invalid Request: ${TOO_LARGE}`));
    if (line.every((byte) => byte <= 32)) return;
    const incoming = readMessage(line);
    if (Array.isArray(incoming)) return this.#receiveBatch(incoming);
    const { message, reply } = incoming;
    if (!message) return this.#put(reply);
    if (!isRequest(message)) return this.#noteCancellation(message);
    const answered = this.#track([message], async () => {
      const json = await this.#replyTo(message);
      if (this.#wanted.has(message)) await this.#write(`${json}\n`);
    });
    if (message.method === "initialize") this.#handshake = answered;
  }

  async #receiveBatch(values: unknown[]): Promise<void> {
    // A pipe does not wait for the reply that settles the revision.
    await this.#handshake;
    const { entries, reply } = readBatch(values, this.#revision);
    if (!entries) return this.#put(reply);
    const requests = requestsIn(entries);
    const answered = this.#track(requests, () => this.#answerBatch(entries));
    for (const { message } of entries) this.#noteCancellation(message);
    // Nothing else waits for the errors of a batch that holds no request.
    if (requests.length === 0) await answered;
  }

  async #answerBatch(entries: Incoming[]): Promise<void> {
    const all = await answerBatch(entries, (request) => this.#replyTo(request));
    const replies = all.filter(({ request }) => !request || this.#wanted.has(request));
    if (replies.length > 0) await this.#write(`${batchJson(replies)}\n`);
  }

  /** Resolves when the input has ended and every reply is written. */
  async run(input: Readable): Promise<void> {
    try {
      for await (const line of linesOf(input)) {
        await this.#receive(line);
        await this.#until(() => this.#unfinished.size <= MOST_IN_FLIGHT);
      }
    } catch (error) {
      if (!input.destroyed) throw error;
    }
    await this.#until(() => this.#wanted.size === 0);
    await within(
      CANCELLED_WAIT_MS,
      this.#until(() => this.#unfinished.size === 0),
    );
  }
}

export async function serveLines(session: Session, input: Readable, write: (line: string) => Promise<void>) {
  const spans = new StdioSpans(session.gate.catalogue);
  const transport = new LineTransport(write, spans);
  const served = serveStdio(() => spans.activeIn(createServer(session)), { transport });
  await transport.run(input);
  await served.close();
}
