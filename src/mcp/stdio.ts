import type { Readable } from "node:stream";
import { type JSONRPCMessage, METHOD_NOT_FOUND, type Transport } from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import {
  errorReply,
  INVALID_REQUEST,
  isRequest,
  LARGEST_MESSAGE_BYTES,
  methodOf,
  readMessage,
  TOO_LARGE,
} from "./messages.js";
import { createServer, type Session } from "./server.js";
import { StdioSpans } from "./stdio-spans.js";

const NEWLINE = 10;
const MOST_IN_FLIGHT = 256;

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
  #unanswered = 0;
  #onAnswer = () => {};

  constructor(write: (line: string) => Promise<void>, spans: StdioSpans) {
    this.#write = write;
    this.#spans = spans;
  }

  async start(): Promise<void> {}

  async close(): Promise<void> {
    this.onclose?.();
  }

  send(message: JSONRPCMessage): Promise<void> {
    if (!methodOf(message)) this.#spans.end(message);
    return this.#put(message);
  }

  async #put(message: JSONRPCMessage): Promise<void> {
    await this.#write(`${JSON.stringify(message)}\n`);
    if (methodOf(message)) return;
    this.#unanswered--;
    this.#onAnswer();
  }

  async #untilAtMost(unanswered: number): Promise<void> {
    while (this.#unanswered > unanswered) {
      await new Promise<void>((resolve) => {
        this.#onAnswer = resolve;
      });
    }
  }

  /** For a line that is no message, and so has no span. */
  #refuse(reply: JSONRPCMessage): Promise<void> {
    this.#unanswered++;
    return this.#put(reply);
  }

  async #receive(line: Buffer | undefined): Promise<void> {
    if (!line) return this.#refuse(errorReply(null, INVALID_REQUEST, `Invalid Request: ${TOO_LARGE}`));
    if (line.every((byte) => byte <= 32)) return;
    const { message, reply } = readMessage(line);
    if (!message) return this.#refuse(reply);
    // No notification needs acting on: a call is never stopped half way, so a cancelled one is still answered.
    if (!isRequest(message)) return;
    this.#unanswered++;
    this.#spans.start(message);
    if (message.method === "subscriptions/listen") {
      return this.send(errorReply(message.id, METHOD_NOT_FOUND, "Method not found: this server pushes nothing."));
    }
    this.onmessage?.(message);
  }

  /** Resolves when the input has ended and every reply is written. */
  async run(input: Readable): Promise<void> {
    try {
      for await (const line of linesOf(input)) {
        await this.#receive(line);
        await this.#untilAtMost(MOST_IN_FLIGHT);
      }
    } catch (error) {
      if (!input.destroyed) throw error;
    }
    await this.#untilAtMost(0);
  }
}

export async function serveLines(session: Session, input: Readable, write: (line: string) => Promise<void>) {
  const spans = new StdioSpans(session.gate.catalogue);
  const transport = new LineTransport(write, spans);
  const served = serveStdio(() => spans.activeIn(createServer(session)), { transport });
  await transport.run(input);
  await served.close();
}
