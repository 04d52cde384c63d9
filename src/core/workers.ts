import type { Budget } from "./budget.js";

/** Jobs wait only behind others of their lane, so that a list never waits for an import. */
export type Lane = "read" | "write" | "bulk" | "index";

/** Plain data, since it may cross to another process. `task` is one of those in `worker.ts`. */
export interface WorkerJob {
  lane: Lane;
  tenantId: string;
  /** Whose turn it takes. */
  callerId: string;
  task: string;
  input: unknown;
}

/** Keeps heavy work off the event loop. `inPlace` does the same work as the job, in this process. */
export interface Workers {
  always<Result>(job: WorkerJob, inPlace: () => Promise<Result>): Promise<Result>;
  /** Tries `inPlace` within a budget first. */
  whenLarge<Result>(job: WorkerJob, inPlace: (budget?: Budget) => Promise<Result>): Promise<Result>;
}
