/** In rows read, which makes about 20 ms. Work is counted and not timed, so that a call always takes the same way. */
export const BUDGET_ROWS = 4000;

/** The most rows that one statement may go through on the event loop. */
export const MOST_SCANNED = 10_000;

/** Ends a call that is too large for the event loop. It has changed nothing, and runs again in a worker. */
export class OverBudget extends Error {}

/** How much a call may still do on the event loop, where it holds up all the others. */
export class Budget {
  #left = BUDGET_ROWS;

  spend(rows: number): void {
    this.#left -= rows;
    if (this.#left < 0) throw new OverBudget();
  }

  /** For text that will be parsed or analysed. */
  spendOnText(length: number): void {
    this.spend(length / 25);
  }

  spendOnArguments(value: unknown): void {
    this.spend(1);
    if (typeof value === "string") this.spendOnText(value.length);
    else if (typeof value === "object" && value !== null)
      for (const inner of Object.values(value)) this.spendOnArguments(inner);
  }
}
