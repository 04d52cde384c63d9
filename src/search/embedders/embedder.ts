export type Purpose = "query" | "passage";

/** Turns texts into vectors. It fails with a message that tells an operator what to do. */
export interface Embedder {
  /** Vectors of different models never meet. */
  readonly model: string;
  /** How many passages to send at once. A query waits for at most one such batch. */
  readonly batchSize: number;
  /** What it is busy with before it can answer, if anything. */
  readonly preparing?: string;
  /** For a model on this machine: whether it has its files, and so answers within seconds. */
  readonly isAtHand?: boolean;
  embed(texts: string[], purpose: Purpose): Promise<Float32Array[]>;
  close(): Promise<void>;
}

/** `advice` says what is missing and how to get it. It names no path or address, so any caller may read it. */
export class ModelUnavailable extends Error {
  readonly advice: string;

  constructor(advice: string, detail?: string) {
    super(detail ? `${advice} (${detail})` : advice);
    this.advice = advice;
  }
}

/** Some families are trained with a prefix on each text, and rank badly without it. */
export function prefixOf(model: string, purpose: Purpose): string {
  if (/(^|[^a-z0-9])e5-/i.test(model)) return `${purpose}: `;
  if (/nomic-embed/i.test(model)) return purpose === "query" ? "search_query: " : "search_document: ";
  return "";
}
