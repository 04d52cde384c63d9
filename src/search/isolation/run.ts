import { fork } from "node:child_process";
import { availableParallelism } from "node:os";
import pLimit from "p-limit";
import { invalid } from "../../core/errors.js";
import { isObject } from "../../core/lists.js";

export interface Limits {
  seconds: number;
  megabytes: number;
}

export interface ParseJob {
  /** The URL of a module whose default export takes `input`. */
  module: string;
  input: unknown;
  limits: Limits;
  givesWay: boolean;
}

export type ParseMessage = { value: unknown } | { problem: string };

const isParseMessage = (message: unknown): message is ParseMessage =>
  isObject(message) && ("value" in message || "problem" in message);

/** Its message says what stopped the job, in words for whoever sent the file. */
export class ParseFailure extends Error {}

const PARSER_LIMITS: Limits = { seconds: 60, megabytes: 1024 };

export const tooMuchMemory = ({ megabytes }: Limits) => `reading it takes more than ${megabytes} MB of memory`;

/** The process ended without a word. */
export class ParserKilled extends ParseFailure {}

export interface Isolation {
  limits?: Limits;
  /** Stops the job. One that can be stopped is background work: it runs at a low priority, and takes no caller's turn. */
  signal?: AbortSignal;
}

function runInChild<Value>(module: URL, input: unknown, { limits = PARSER_LIMITS, signal }: Isolation) {
  return new Promise<Value>((resolve, reject) => {
    const child = fork(new URL("./child.js", import.meta.url), {
      execArgv: [],
      serialization: "advanced",
      stdio: ["ignore", "ignore", "ignore", "ipc"],
      signal,
      killSignal: "SIGKILL",
    });
    const fail = (error: Error) => {
      clearTimeout(timer);
      child.kill("SIGKILL");
      reject(error);
    };
    const timer = setTimeout(
      () => fail(new ParseFailure(`reading it takes more than ${limits.seconds} seconds`)),
      limits.seconds * 1000,
    );
    child.on("message", (message) => {
      // Node and preloaded modules send messages of their own on the same channel.
      if (!isParseMessage(message)) return;
      if ("problem" in message) return fail(new ParseFailure(message.problem));
      clearTimeout(timer);
      child.kill("SIGKILL");
      resolve(message.value as Value);
    });
    child.on("error", fail);
    // What aborts a parser outright is one allocation too large for the watch to see coming.
    child.on("close", () => fail(new ParserKilled(tooMuchMemory(limits))));
    child.send({ module: module.href, input, limits, givesWay: signal !== undefined } satisfies ParseJob);
  });
}

const inTurn = pLimit(Math.min(4, availableParallelism()));

/** Parses a user's file in a process of its own, so that no file can hang the server or fill its memory. */
export const runIsolated = <Value>(module: URL, input: unknown, isolation: Isolation = {}): Promise<Value> =>
  isolation.signal ? runInChild(module, input, isolation) : inTurn(() => runInChild<Value>(module, input, isolation));

/** The same, where what stops the job is the caller's to mend. */
export const runIsolatedOrRefuse = <Value>(module: URL, input: unknown): Promise<Value> =>
  runIsolated<Value>(module, input).catch((error) => {
    throw error instanceof ParseFailure ? invalid(error.message) : error;
  });
