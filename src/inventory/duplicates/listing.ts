/** A record, as far as telling it from another goes. */
export interface Listing {
  id: string;
  kind: "composant" | "piece" | "product" | "constructeur";
  name: string;
  reference: string | null;
  description: string | null;
  unit: string | null;
  supplies: {
    constructeurId: string;
    /** Its name. */
    constructeur: string;
    reference: string | null;
    role: "maker" | "supplier" | null;
  }[];
}

export interface Likeness {
  /** From 0 to 1. It orders pairs, and is not a probability. */
  score: number;
  why: string;
}

/** Two records that may be one thing, by their ids. */
export interface Pair extends Likeness {
  a: string;
  b: string;
}
