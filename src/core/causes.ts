// Why a call was refused, as data. A message is English and speaks to an agent; from these, a front end words its own.

export interface Named {
  id: string;
  name: string;
}

/** Someone's change, as far as a refusal needs to show it. */
export interface CitedChange {
  changeId: string;
  at: string;
  actor: string;
  tool: string;
}

/** What was done to one record. Who did it is known only of the inventory. */
export interface CitedEdit extends Partial<CitedChange> {
  entityId: string;
  entityName: string;
  diff: { field: string; of?: string; before: unknown; after: unknown }[];
}

/** Something that now means what it did not when it was read. */
export type Shift =
  | { code: "MERGED"; name: string; into: string; ids: string[] }
  | { code: "OTHER_UNIT"; name: string; unit: string | null; was: string | null };

type Reason =
  | { code: "REQUIRED" | "INVALID" | "NOT_A_NUMBER" | "AMBIGUOUS_NUMBER" | "NOT_WHOLE" }
  | { code: "UNDER" | "NOT_OVER" | "OVER" | "NOT_UNDER"; limit: number }
  | { code: "TOO_PRECISE" | "TOO_SHORT" | "TOO_LONG" | "TOO_MANY" | "TOO_DEEP" | "FILE_TOO_LARGE"; limit: number }
  | { code: "NOT_A_TIME" | "IN_THE_FUTURE" | "BACKWARD_RANGE" }
  | { code: "NO_MATCH" | "SEVERAL_MATCHES" | "REPEATED"; given: string }
  | { code: "GONE" | "ITSELF" | "WRONG_MODEL_TYPE" | "UNLIKE_KINDS" | "UNLIKE_UNITS" }
  | { code: "TAKEN"; holder: string }
  | { code: "IN_USE"; users: Named[]; total: number }
  | { code: "CYCLE"; path: string[] }
  | { code: "DOES_NOT_FIT"; field: string }
  | { code: "WHICH_SITE" | "SAME_SITE" | "MAXIMUM_UNDER_MINIMUM" | "STOCK_WOULD_BE_NEGATIVE" }
  | {
      code: "TOO_LITTLE_STOCK";
      item: string;
      unit: string | null;
      here: Shelf;
      elsewhere: Shelf[];
    }
  | { code: "BEFORE_OPENING"; at: string }
  | { code: "METER_BACKWARDS"; value: string; at: string }
  | { code: "NO_INTERVAL" | "NOTHING_ASKED" | "NOTHING_CHOSEN" }
  | { code: "LATER_WORK"; changes: CitedChange[]; total: number }
  | { code: "ALREADY_UNDONE" | "NOTHING_TO_UNDO" | "CANNOT_UNDO" }
  | { code: "CHANGED_SINCE"; edits: CitedEdit[]; total: number; shifts?: Shift[]; lastChange?: string }
  | { code: "KEY_REUSED"; changeId?: string; isUndone?: boolean }
  | { code: "PREVIEW_OUTDATED" | "SPACED_PASSWORD" | "LAST_ADMIN" }
  | { code: "NOT_A_SCOPE"; given: string };

interface Shelf {
  site: string;
  quantity: number | string;
}

/** `argument` is the path of the one at fault, such as `constructeurs[1].prix`. */
export type Cause = Reason & { argument?: string };
