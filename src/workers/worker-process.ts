import { type ChildProcess, fork } from "node:child_process";
import { existsSync } from "node:fs";
import { getPriority, setPriority } from "node:os";
import { ToolError } from "../core/errors.js";
import { newId } from "../core/ids.js";
import type { Progress } from "../core/tool.js";
import { unwatched } from "../core/tool.js";
import type { TaskMessage, TaskRequest, WorkerSetting } from "./messages.js";
import { received } from "./messages.js";

const ENTRY = new URL("../bundle/worker.js", import.meta.url);

/** False in a program that has bundled this library into a file of its own. */
export const canStartWorkers = () => existsSync(ENTRY);

const cutShort = (cause: unknown) =>
  new ToolError(
    "UNAVAILABLE",
    "The server's worker ended before it answered. A write is there whole or not at all: get_activity_log tells. Try again.",
    { cause },
  );

interface RunningTask {
  taskId: string;
  resolve(result: unknown): void;
  reject(error: Error): void;
  progress: Progress;
}

/**
 * A process that runs one task at a time, on connections of its own. Unlike a thread, it can be given a low priority
 * with its garbage collector, gives its memory back when it ends, and takes nothing with it when it runs out.
 */
export class WorkerProcess {
  /** Resolves once the process is gone, and with it its hold on any file. */
  readonly ended: Promise<void>;
  hasEnded = false;
  readonly #child: ChildProcess;
  readonly #setting: WorkerSetting;
  #running: RunningTask | undefined;

  constructor(setting: WorkerSetting, niceness = 0) {
    this.#setting = setting;
    this.#child = fork(ENTRY, {
      // Left alone, V8 lets garbage grow to three times what a large import keeps.
      execArgv: ["--heap-growing-percent=40"],
      serialization: "advanced",
      stdio: ["ignore", "ignore", "inherit", "ipc"],
    });
    this.#lowerPriority(niceness);
    this.#child.on("message", (message: TaskMessage) => this.#hear(message));
    this.ended = new Promise((resolve) => {
      const end = (cause: unknown) => {
        this.hasEnded = true;
        this.#running?.reject(cutShort(cause));
        resolve();
      };
      this.#child.on("error", end).on("exit", (status, signal) => end(signal ?? `status ${status}`));
    });
  }

  #lowerPriority(niceness: number): void {
    try {
      if (niceness > 0 && this.#child.pid) setPriority(this.#child.pid, Math.min(19, getPriority() + niceness));
    } catch {
      // Some sandboxes forbid it, and nothing depends on it.
    }
  }

  #hear(message: TaskMessage): void {
    const running = this.#running;
    if (!running || message?.taskId !== running.taskId) return;
    if ("progress" in message) running.progress(message.progress);
    else if ("error" in message) running.reject(received(message.error));
    else running.resolve(message.result);
  }

  async run<Result>(task: string, input: unknown, progress: Progress = unwatched): Promise<Result> {
    this.#holdParent(true);
    try {
      const result = await new Promise((resolve, reject) => {
        const taskId = newId("tsk");
        this.#running = { taskId, resolve, reject, progress };
        const request: TaskRequest = { taskId, task, input, setting: this.#setting };
        this.#child.send(request, (error) => error && reject(cutShort(error)));
      });
      // The caller names the task, and so knows what it gives.
      return result as Result;
    } finally {
      this.#running = undefined;
      this.#holdParent(false);
    }
  }

  /** An idle worker must not keep a host's process from ending. */
  #holdParent(holds: boolean): void {
    for (const handle of [this.#child, this.#child.channel]) {
      if (holds) handle?.ref();
      else handle?.unref();
    }
  }

  end(): Promise<void> {
    this.#holdParent(true);
    this.#child.kill("SIGKILL");
    return this.ended;
  }
}

/** For work on a file that is renamed or removed next: the SQLite driver lets go of a file only when its process ends. */
export async function inOwnProcess<Result>(setting: WorkerSetting, task: string, input: unknown, progress?: Progress) {
  const worker = new WorkerProcess(setting);
  return worker.run<Result>(task, input, progress).finally(() => worker.end());
}
