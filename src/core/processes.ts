import { getPriority, setPriority } from "node:os";
import { systemCodeOf } from "./errors.js";

/** SIGBREAK is Ctrl-Break on Windows, which has no SIGTERM to catch. Other systems never send it. */
export const STOP_SIGNALS = ["SIGINT", "SIGTERM", "SIGBREAK"];

export function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return systemCodeOf(error) === "EPERM";
  }
}

/** Lets the server's own work go first. Threads that start afterwards inherit it. */
export function giveWay(): void {
  try {
    setPriority(Math.max(10, getPriority()));
  } catch {
    // Some sandboxes forbid it, and nothing depends on it.
  }
}
