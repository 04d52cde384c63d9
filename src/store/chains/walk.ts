import { NO_HASH } from "./format.js";

/** A chain as far as one of its entries. */
export interface Mark {
  size: number;
  hash: string;
}

export interface Problem {
  chain: "audit" | "changes";
  kind: "altered" | "shortened" | "added";
  /** Where it is in the chain. For a chain that was rebuilt, the last place where it can be. */
  position: number;
  message: string;
}

interface Link {
  position: number;
  hash: string;
  /** What helps a person to find it. */
  label(): string;
  hashAfter(previous: string): string;
}

export const EMPTY_CHAIN: Mark = { size: 0, hash: NO_HASH };

const MOST_LISTED = 20;

/** Follows one chain from `start` to its `head`. It goes on past a break, from the stored hash, to find the next. */
export class ChainWalk {
  /** The first ones. */
  readonly problems: Problem[] = [];
  problemCount = 0;
  /** The lowest position of any problem. */
  soundBelow = Number.POSITIVE_INFINITY;
  readonly #chain: Problem["chain"];
  readonly #start: Mark;
  readonly #head: Mark;
  readonly #checkpoint: Mark | undefined;
  #last: Mark;
  #hashAtCheckpoint: string | undefined;

  constructor(chain: Problem["chain"], start: Mark, head: Mark, checkpoint?: Mark) {
    this.#chain = chain;
    this.#start = start;
    this.#head = head;
    this.#checkpoint = checkpoint;
    this.#last = start;
    if (checkpoint?.size === start.size) this.#hashAtCheckpoint = start.hash;
  }

  report(kind: Problem["kind"], position: number, message: string): void {
    // SQLite lets anything be stored as a position.
    const place = Number.isFinite(position) ? position : 0;
    this.soundBelow = Math.min(this.soundBelow, place);
    if (++this.problemCount <= MOST_LISTED) this.problems.push({ chain: this.#chain, kind, position: place, message });
  }

  /** Gives whether the row has a place in the chain, altered or not. */
  step({ position, hash, label, hashAfter }: Link): boolean {
    const last = this.#last;
    if (!Number.isSafeInteger(position) || position <= last.size || position > this.#head.size) {
      this.report("added", position, `A row was added outside the chain, at position ${Number(position)}: ${label()}.`);
      return false;
    }
    if (position !== last.size + 1) {
      this.report("shortened", last.size + 1, `${this.#missing(last.size + 1, position - 1)}, before ${label()}.`);
    } else if (hashAfter(last.hash) !== hash) {
      this.report("altered", position, `${this.#span(position, position)} was altered or moved: ${label()}.`);
    }
    this.#last = { size: position, hash };
    if (position === this.#checkpoint?.size) this.#hashAtCheckpoint = hash;
    return true;
  }

  finish(): void {
    const [head, last] = [this.#head, this.#last];
    if (last.size < head.size) {
      this.report("shortened", last.size + 1, `${this.#missing(last.size + 1, head.size)}, at the end.`);
    } else if (last.size !== head.size || last.hash !== head.hash) {
      this.report(
        "altered",
        last.size,
        `${this.#span(last.size, last.size)}, the last, is not the one its head names.`,
      );
    }
    if (this.#checkpoint) this.#compareWith(this.#checkpoint);
  }

  #compareWith({ size, hash }: Mark): void {
    const isPrunedAway = size < this.#start.size;
    if (isPrunedAway || this.#hashAtCheckpoint === hash) return;
    if (this.#hashAtCheckpoint === undefined) {
      const first = Math.min(this.#last.size + 1, size);
      this.report("shortened", first, `${this.#missing(first, size)}: the checkpoint covers ${size}.`);
    } else {
      const covered = this.#span(Math.min(this.#start.size + 1, size), size);
      this.report(
        "altered",
        size,
        `${covered}: not what the checkpoint covers. The chain was rebuilt there or before.`,
      );
    }
  }

  #span(first: number, last: number): string {
    const [one, several] = this.#chain === "audit" ? ["Entry", "Entries"] : ["Change", "Changes"];
    return first === last ? `${one} ${Number(first)}` : `${several} ${Number(first)} to ${Number(last)}`;
  }

  #missing(first: number, last: number): string {
    return `${this.#span(first, last)} ${first === last ? "is" : "are"} missing`;
  }
}
