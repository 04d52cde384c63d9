import { type ChildProcess, fork } from "node:child_process";
import type { Logger } from "../../core/logger.js";
import { type Embedder, ModelUnavailable, type Purpose, prefixOf } from "./embedder.js";

export interface ModelSource {
  folder: string;
  /** Where the folder's files come from, unless they are the user's own. */
  hubId?: string;
}

export type WorkerRequest = { id: number; texts: string[] };
export type WorkerMessage =
  | { id: number; vectors: Float32Array[] }
  | { downloading: string }
  | { stage: "loading" | "ready" }
  | { failed: string; advice?: string };

const RETRY_AFTER_MS = 60_000;
const LOADING = "the model is loading";

/** Runs a model in a worker process: it cannot block a call, and a crash of its native code takes nothing with it. */
export class LocalEmbedder implements Embedder {
  readonly model: string;
  /** A processor gains nothing from a batch. */
  readonly batchSize = 1;
  preparing: string | undefined;
  isAtHand = true;
  readonly #source: ModelSource;
  readonly #logger: Logger;
  readonly #pending = new Map<number, { resolve(vectors: Float32Array[]): void; reject(error: Error): void }>();
  #worker: ChildProcess | undefined;
  #failure: { error: Error; until: number } | undefined;
  #requests = 0;

  constructor(model: string, source: ModelSource, logger: Logger) {
    this.model = model;
    this.#source = source;
    this.#logger = logger;
  }

  embed(texts: string[], purpose: Purpose): Promise<Float32Array[]> {
    if (this.#failure && performance.now() < this.#failure.until) return Promise.reject(this.#failure.error);
    this.#worker ??= this.#start();
    const request: WorkerRequest = {
      id: ++this.#requests,
      texts: texts.map((text) => prefixOf(this.model, purpose) + text),
    };
    this.#worker.send(request, () => {});
    return new Promise((resolve, reject) => this.#pending.set(request.id, { resolve, reject }));
  }

  #start(): ChildProcess {
    this.preparing = LOADING;
    const worker = fork(new URL("./worker.js", import.meta.url), [JSON.stringify(this.#source)], {
      execArgv: [],
      serialization: "advanced",
      stdio: ["ignore", "ignore", "ignore", "ipc"],
      // Later versions of the runtime report usage to their maker unless this is set before they load.
      env: { ...process.env, ORT_DISABLE_TELEMETRY: "1" },
    });
    const fail = (reason: string, advice?: string) => {
      if (this.#worker !== worker) return;
      const message = `The embedding model ${this.model} cannot be used, so search is by keyword. ${reason}`;
      const error = advice ? Object.assign(new ModelUnavailable(advice), { message }) : new Error(message);
      this.#logger.warn({}, error.message);
      this.#stop(error, RETRY_AFTER_MS);
    };
    worker.on("error", (error) => fail(error.message));
    worker.on("close", (status, signal) => fail(`Its process ended (${signal ?? status}).`));
    worker.on("message", (message: WorkerMessage) => {
      if ("failed" in message) fail(message.failed, message.advice);
      else if ("stage" in message) {
        this.isAtHand = true;
        this.preparing = message.stage === "loading" ? LOADING : undefined;
      } else if ("downloading" in message) {
        this.isAtHand = false;
        this.preparing = `the model is downloading (${message.downloading})`;
        this.#logger.info({ model: this.model }, `Downloading the embedding model: ${message.downloading}`);
      } else {
        this.#pending.get(message.id)?.resolve(message.vectors);
        this.#pending.delete(message.id);
      }
    });
    return worker;
  }

  #stop(error: Error, forMs: number): void {
    this.#worker?.kill("SIGKILL");
    this.#worker = undefined;
    this.preparing = undefined;
    this.#failure = { error, until: performance.now() + forMs };
    for (const { reject } of this.#pending.values()) reject(error);
    this.#pending.clear();
  }

  async close(): Promise<void> {
    this.#stop(new Error("The server is closing."), Number.POSITIVE_INFINITY);
  }
}
