import { setTimeout as sleep } from "node:timers/promises";
import pRetry from "p-retry";
import { z } from "zod";
import type { Logger } from "../../core/logger.js";
import { fetchOutside, whyUnreachable } from "../../core/outbound.js";
import { clip } from "../../core/text.js";
import { type Embedder, type Purpose, prefixOf } from "./embedder.js";

const MOST_ATTEMPTS = 5;
const LONGEST_PAUSE_SECONDS = 60;
const SHORTEST_CUT = 250;

// Gemini leaves out an index of 0.
const reply = z.object({
  data: z.array(z.object({ index: z.int().optional(), embedding: z.array(z.number()).min(1) })),
});

class Refused extends Error {
  readonly mayBeTooLong: boolean;
  readonly mayPass: boolean;
  /** NaN if the server did not say. */
  readonly retryAfterSeconds: number;

  constructor({ status, headers }: Response, body: string) {
    // The body of a 401 repeats part of the key.
    const detail = status === 401 ? "check MILLWRIGHT_EMBEDDINGS_KEY." : clip(body.replace(/\s+/g, " "), 200);
    super(`it answered ${status}: ${detail}`);
    // llama.cpp answers 500 to a text that is longer than its batch.
    const saysTooLong = /too (large|long)|batch size|context (size|length)/i.test(body);
    this.mayBeTooLong = [400, 413, 422].includes(status) || (status === 500 && saysTooLong);
    // OpenAI also answers 429 when the account has no credit, which no waiting mends.
    this.mayPass = (status >= 500 && !this.mayBeTooLong) || (status === 429 && !body.includes("insufficient_quota"));
    this.retryAfterSeconds = Number(headers.get("retry-after") ?? Number.NaN);
  }
}

/** What the server asked for, or else 1, 2, 4 and 8 seconds. */
function pauseMs({ retryAfterSeconds }: Refused, attempt: number): number {
  const seconds = Number.isNaN(retryAfterSeconds) ? 2 ** (attempt - 1) : retryAfterSeconds;
  return Math.min(seconds, LONGEST_PAUSE_SECONDS) * 1000;
}

function detailOf(error: unknown, url: string): string {
  return error instanceof Refused ? error.message : whyUnreachable(error).replaceAll(url, "");
}

/** An OpenAI-compatible `POST /embeddings`. Nothing else in search sends text off the machine. */
export class EndpointEmbedder implements Embedder {
  readonly model: string;
  /** Far under OpenAI's 2,048 inputs and 300,000 tokens a request, as self-hosted servers take fewer. */
  readonly batchSize = 32;
  readonly #url: string;
  readonly #name: string;
  readonly #key: string | undefined;
  readonly #logger: Logger;
  readonly #closing = new AbortController();

  constructor(url: string, name: string, key: string | undefined, logger: Logger) {
    this.#url = url.replace(/(\/embeddings)?\/?(\?|$)/, "/embeddings$2");
    this.model = `${name} at ${this.#url.replace(/\/\/[^/]*@/, "//").split("?")[0]}`;
    this.#name = name;
    this.#key = key;
    this.#logger = logger;
  }

  async embed(texts: string[], purpose: Purpose): Promise<Float32Array[]> {
    const input = texts.map((text) => prefixOf(this.#name, purpose) + text);
    try {
      // A caller is waiting for a query, and keywords can answer it at once.
      return await this.#embedFitting(input, purpose === "query" ? 1 : MOST_ATTEMPTS);
    } catch (cause) {
      const detail = detailOf(cause, this.#url);
      const error = new Error(
        `The embedding endpoint (${this.model}) cannot be used, so search is by keyword: ${detail}`,
      );
      if (!this.#closing.signal.aborted) this.#logger.warn({}, error.message);
      throw error;
    }
  }

  /** A server with a small context refuses a long text, and one such passage must not stop the whole index. */
  async #embedFitting(input: string[], attempts: number): Promise<Float32Array[]> {
    try {
      return await this.#postRetrying(input, attempts);
    } catch (error) {
      const [only = ""] = input;
      const mayBeTooLong = error instanceof Refused && error.mayBeTooLong;
      if (!mayBeTooLong || (input.length === 1 && only.length <= SHORTEST_CUT)) throw error;
      const half = Math.ceil(input.length / 2);
      const parts =
        input.length > 1
          ? [input.slice(0, half), input.slice(half)]
          : [[only.slice(0, only.length / 2).toWellFormed()]];
      const vectors: Float32Array[] = [];
      for (const part of parts) vectors.push(...(await this.#embedFitting(part, attempts)));
      return vectors;
    }
  }

  #postRetrying(input: string[], attempts: number): Promise<Float32Array[]> {
    const { signal } = this.#closing;
    return pRetry(() => this.#post(input), {
      retries: attempts - 1,
      // The library's own pause would come on top of Retry-After, and not in its place.
      minTimeout: 0,
      async shouldRetry({ error, attemptNumber }) {
        if (!(error instanceof Refused && error.mayPass)) return false;
        await sleep(pauseMs(error, attemptNumber), undefined, { signal });
        return true;
      },
    });
  }

  async #post(input: string[]): Promise<Float32Array[]> {
    const response = await fetchOutside(this.#url, {
      method: "POST",
      headers: { "content-type": "application/json", ...(this.#key && { authorization: `Bearer ${this.#key}` }) },
      body: JSON.stringify({ model: this.#name, input, encoding_format: "float" }),
      signal: AbortSignal.any([this.#closing.signal, AbortSignal.timeout(60_000)]),
    });
    if (!response.ok) throw new Refused(response, await response.text());
    const data = reply.safeParse(await response.json().catch(() => undefined)).data?.data;
    if (data?.length !== input.length) throw new Error("its reply is not a list with one embedding for each input.");
    return data.sort((a, b) => (a.index ?? 0) - (b.index ?? 0)).map(({ embedding }) => Float32Array.from(embedding));
  }

  async close(): Promise<void> {
    this.#closing.abort();
  }
}
