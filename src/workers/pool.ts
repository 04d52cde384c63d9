import { availableParallelism } from "node:os";
import { Budget, OverBudget } from "../core/budget.js";
import { ToolError } from "../core/errors.js";
import type { Logger } from "../core/logger.js";
import { KeyedSemaphore, LONGEST_WAIT_MS } from "../core/semaphore.js";
import type { Lane, WorkerJob, Workers } from "../core/workers.js";
import type { WorkerSetting } from "./messages.js";
import { canStartWorkers, WorkerProcess } from "./worker-process.js";

const CORES = availableParallelism();
const A_LANE = Math.max(4, Math.min(CORES, 8));
const NEVER = Number.POSITIVE_INFINITY;

interface LaneRules {
  /** Jobs at once. A tenant gets fewer than all, so that it cannot shut another out. */
  aCaller: number;
  aTenant: number;
  waitMs: number;
  idleMs: number;
  niceness: number;
}

const LANES: Record<Lane, LaneRules> = {
  read: { aCaller: 2, aTenant: A_LANE - 1, waitMs: LONGEST_WAIT_MS, idleMs: 300_000, niceness: 10 },
  // A tenant's writes take turns anyway.
  write: { aCaller: 1, aTenant: 1, waitMs: LONGEST_WAIT_MS, idleMs: 60_000, niceness: 15 },
  bulk: { aCaller: Math.ceil(CORES / 4), aTenant: A_LANE - 1, waitMs: NEVER, idleMs: 20_000, niceness: 19 },
  index: { aCaller: 1, aTenant: A_LANE - 1, waitMs: NEVER, idleMs: 300_000, niceness: 19 },
};

/** The workers of one lane. They start when they are needed, and end when they have not been for a while. */
class LaneWorkers {
  /** Keeps a worker started ahead of need, since a start takes longer than a read may wait. */
  keepsSpare = false;
  readonly #rules: LaneRules;
  readonly #setting: WorkerSetting;
  readonly #turns: Record<"caller" | "tenant" | "lane", KeyedSemaphore>;
  readonly #all = new Set<WorkerProcess>();
  readonly #idle: { worker: WorkerProcess; timer: NodeJS.Timeout }[] = [];
  #startingSpare: Promise<void> | undefined;
  #isClosed = false;

  constructor(rules: LaneRules, setting: WorkerSetting) {
    const turnsOf = (size: number) => new KeyedSemaphore({ size, waitMs: rules.waitMs });
    this.#rules = rules;
    this.#setting = setting;
    this.#turns = { caller: turnsOf(rules.aCaller), tenant: turnsOf(rules.aTenant), lane: turnsOf(A_LANE) };
  }

  run<Result>({ tenantId, callerId, task, input }: WorkerJob): Promise<Result> {
    const { caller, tenant, lane } = this.#turns;
    return caller.run(`${tenantId} ${callerId}`, () =>
      tenant.run(tenantId, () => lane.run("", () => this.#runNow<Result>(task, input))),
    );
  }

  async #runNow<Result>(task: string, input: unknown): Promise<Result> {
    if (this.#idle.length === 0) await this.#startingSpare;
    const worker = this.#takeIdle() ?? this.#start();
    void this.startSpare();
    try {
      return await worker.run<Result>(task, input);
    } finally {
      this.#rest(worker);
    }
  }

  #takeIdle(): WorkerProcess | undefined {
    for (let idle = this.#idle.pop(); idle; idle = this.#idle.pop()) {
      clearTimeout(idle.timer);
      if (!idle.worker.hasEnded) return idle.worker;
    }
    return undefined;
  }

  #start(): WorkerProcess {
    if (this.#isClosed) throw new ToolError("UNAVAILABLE", "The server is closing. Try again.");
    const worker = new WorkerProcess(this.#setting, this.#rules.niceness);
    this.#all.add(worker);
    void worker.ended.then(() => this.#all.delete(worker));
    return worker;
  }

  #rest(worker: WorkerProcess): void {
    const retire = () => {
      if (this.keepsSpare && this.#idle.length === 1) return;
      this.#idle.splice(this.#idle.indexOf(idle), 1);
      void worker.end();
    };
    const idle = { worker, timer: setTimeout(retire, this.#rules.idleMs).unref() };
    this.#idle.push(idle);
  }

  async startSpare(): Promise<void> {
    const isNeeded = this.keepsSpare && this.#idle.length === 0 && this.#all.size < A_LANE && !this.#isClosed;
    if (!isNeeded || this.#startingSpare) return;
    // If it cannot start, or open the database, the next job meets the same fault and says so.
    this.#startingSpare = this.#openSpare().catch(() => {});
    await this.#startingSpare;
    this.#startingSpare = undefined;
  }

  async #openSpare(): Promise<void> {
    const worker = this.#start();
    await worker.run("open", undefined).finally(() => this.#rest(worker));
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    await Promise.all([...this.#all].map((worker) => worker.end()));
  }
}

/** Until it is turned on, all runs in place with no budget: a command, or a worker, has nobody to hold up. */
export class WorkerPool implements Workers {
  #isOn = false;
  readonly #lanes: Record<Lane, LaneWorkers>;

  constructor(setting: WorkerSetting) {
    const lane = (name: Lane) => new LaneWorkers(LANES[name], setting);
    this.#lanes = { read: lane("read"), write: lane("write"), bulk: lane("bulk"), index: lane("index") };
  }

  turnOn(logger: Logger): void {
    this.#isOn = canStartWorkers();
    if (!this.#isOn)
      logger.warn(
        {},
        "Large calls will hold up the others, since no worker can start. Leave millwright out of your bundle.",
      );
  }

  always<Result>(job: WorkerJob, inPlace: () => Promise<Result>): Promise<Result> {
    return this.#isOn ? this.#lanes[job.lane].run(job) : inPlace();
  }

  async whenLarge<Result>(job: WorkerJob, inPlace: (budget?: Budget) => Promise<Result>): Promise<Result> {
    if (!this.#isOn) return inPlace();
    try {
      return await inPlace(new Budget());
    } catch (error) {
      if (error instanceof OverBudget) return this.#lanes[job.lane].run(job);
      throw error;
    }
  }

  /** For a server, whose first read of a large plant should not wait for a worker to start. */
  keepReaderReady(): Promise<void> {
    this.#lanes.read.keepsSpare = true;
    return this.#lanes.read.startSpare();
  }

  async close(): Promise<void> {
    await Promise.all(Object.values(this.#lanes).map((lane) => lane.close()));
  }
}
