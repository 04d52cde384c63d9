import type { Generated } from "kysely";
import type { Role } from "../core/caller.js";

export type PartKind = "composant" | "piece" | "product";
export type ItemKind = "machine" | PartKind;
export type Kind = ItemKind | "site" | "constructeur" | "model_type";

/** A record of any kind. The columns that its kind does not have are null. */
export interface Entity {
  id: string;
  kind: Kind;
  name: string;
  reference: string | null;
  description: string | null;
  siteId: string | null;
  /** The site that a site lies in. */
  parentId: string | null;
  modelTypeId: string | null;
  /** Null in an active record. */
  status: "obsolete" | "retired" | null;
  replacedById: string | null;
  prix: string | null;
  unit: string | null;
  address: string | null;
  city: string | null;
  contact: string | null;
  email: string | null;
  phone: string | null;
  website: string | null;
  category: PartKind | null;
  structure: string | null;
  version: number;
  createdAt: string;
  updatedAt: string;
}

/** A row that belongs to a record: it shows in that record's history and goes when the record goes. */
export interface Owned {
  id: string;
  ownerId: string;
}

/** A machine's link, or a slot of a composant or piece. */
export interface Line extends Owned {
  rank: number;
  type: PartKind;
  /** Null in an empty slot. */
  itemId: string | null;
  quantity: string;
  /** Null in a link or a free slot. The next four are the requirement as it was when last synced. */
  requirementId: string | null;
  requirementName: string | null;
  modelTypeId: string | null;
  required: 0 | 1;
  defaultQuantity: string | null;
  /** A link's overrides. */
  name: string | null;
  reference: string | null;
  prix: string | null;
  position: string | null;
  serialNumber: string | null;
}

/** A constructeur that makes or sells an item, with its own reference for it. */
export interface Supply extends Owned {
  rank: number;
  constructeurId: string;
  reference: string | null;
  role: "maker" | "supplier" | null;
  /** Of one unit, and not of a pack. */
  prix: string | null;
  packSize: string | null;
  leadTimeDays: number | null;
}

/** What may be fitted in place of its owner. */
export interface Substitute extends Owned {
  rank: number;
  substituteId: string;
}

/** What a record that was merged into its owner was called. */
export interface Alias extends Owned {
  formerId: string;
  name: string;
  reference: string | null;
}

export type FieldType = "text" | "number" | "boolean" | "date" | "select";

export interface FieldValue extends Owned {
  /** Set in a nameplate's field, which is about what one link of a machine holds. */
  linkId: string | null;
  /** Null in a free field. */
  fieldId: string | null;
  name: string;
  type: FieldType;
  unit: string | null;
  value: string;
}

export interface Comment extends Owned {
  content: string;
  author: string;
  role: Role;
  createdAt: string;
  resolvedAt: string | null;
  resolvedBy: string | null;
}

export interface Attachment extends Owned {
  name: string;
  mediaType: string;
  size: number;
  contentHash: string;
  createdAt: string;
}

export interface StockLevel extends Owned {
  siteId: string;
  quantity: string;
  bin: string | null;
  minimum: string | null;
  maximum: string | null;
  /** Null when nothing is. */
  onOrder: string | null;
}

/** A line of the stock ledger. Only its `isVoid` ever changes, and it outlives its part, its site and its machine. */
export interface Movement extends Owned {
  siteId: string;
  /** Counts up within a tenant. */
  seq: number;
  /** Null in the opening of a level that is older than the ledger. */
  changeId: string | null;
  at: string;
  /** No list shows the last two: stock that passes to the record that a merge keeps, and a new quantity on order. */
  kind: "withdrawal" | "receipt" | "return" | "transfer" | "count" | "opening" | "reversal" | "merge" | "order";
  /**
   * An `entry` is what someone did, and a `backdated` one what they had done before. `earlier` stands for what happened
   * before the ledger began. `balance` only keeps the ledger's sum equal to the level.
   */
  origin: "entry" | "backdated" | "earlier" | "balance";
  /** Set in what is undone, and in the reversal that cancels it. */
  isVoid: 0 | 1;
  delta: string;
  /** What a physical count found. */
  counted: string | null;
  /** What is on order from here on. */
  ordered: string | null;
  unitPrice: string | null;
  machineId: string | null;
  interventionId: string | null;
  constructeurId: string | null;
  note: string | null;
  reversesId: string | null;
  /** The physical count whose gap this corrects, now that what came before it has changed. */
  offsetsId: string | null;
}

/** A machine's running hours or cycles, as last set on the machine itself. Null once it is cleared. */
export interface Meter extends Owned {
  value: string | null;
  at: string;
}

export const INTERVENTION_KINDS = ["breakdown", "preventive", "inspection", "improvement"] as const;

/** One job in a machine's log. */
export interface Intervention extends Owned {
  at: string;
  kind: (typeof INTERVENTION_KINDS)[number];
  text: string;
  by: string | null;
  /** What failed. It may since have been merged or deleted. */
  itemId: string | null;
  downtimeMinutes: number | null;
  labourMinutes: number | null;
  /** JSON. */
  parts: string | null;
  partsCost: string | null;
  otherCost: string | null;
  /** The name of the routine that was done, and the reading from which that counts again. */
  routine: string | null;
  routineMeter: string | null;
  meter: string | null;
  /** Its number in the system that it was imported from. */
  reference: string | null;
  createdAt: string;
}

export interface Routine extends Owned {
  name: string;
  everyDays: number | null;
  everyMeter: string | null;
  instructions: string | null;
  /** As someone stated them at `statedAt`. An intervention that is logged later overrules them. */
  lastDoneAt: string | null;
  lastDoneMeter: string | null;
  statedAt: string | null;
  /** The meter when it began to count. */
  startMeter: string | null;
  createdAt: string;
}

export interface RoutinePart extends Owned {
  /** The routine's name. */
  routine: string;
  rank: number;
  itemId: string;
  quantity: string;
}

/** The rows that a change records, under the names that history keeps. */
export interface Rows {
  entities: Entity;
  lines: Line;
  supplies: Supply;
  substitutes: Substitute;
  aliases: Alias;
  fieldValues: FieldValue;
  comments: Comment;
  documents: Attachment;
  stock: StockLevel;
  movements: Movement;
  meters: Meter;
  interventions: Intervention;
  routines: Routine;
  routineParts: RoutinePart;
}

/** Columns computed from a row, for look-ups. History leaves them out. */
export interface Derived {
  entities: { nameKey: string; sortKey: string; referenceKey: string | null };
  lines: unknown;
  supplies: { referenceKey: string | null };
  substitutes: unknown;
  aliases: { nameKey: string; referenceKey: string | null };
  fieldValues: { nameKey: string; valueKey: string; number: number | null };
  comments: unknown;
  documents: unknown;
  stock: { belowMinimum: 0 | 1; shortfall: string | null; binKey: string | null };
  movements: unknown;
  meters: unknown;
  interventions: { words: string; byKey: string | null; routineKey: string | null };
  routines: { nameKey: string };
  routineParts: unknown;
}

export interface ChangeRow {
  tenantId: string;
  id: string;
  at: string;
  actorKind: string;
  actorId: string;
  actorName: string;
  actorKey: string;
  tool: string;
  /** JSON: the tools whose scopes it takes to undo this change. */
  needs: string;
  reason: string | null;
  /** JSON: the changes that this one undid, in the order it took them. */
  undoes: string;
  /** Set for as long as this change stands undone. */
  undoneBy: string | null;
  /** For a change that was held: the name and the id of who let it through. */
  approvedBy: string | null;
  approvedById: string | null;
}

/** A change's place in its tenant's chain, set last in its transaction. */
interface ChangeSeal {
  position: Generated<number>;
  /** That of its last history row, or 0 if it has none. */
  lastSeq: Generated<number>;
  hash: Generated<string>;
}

export type Action = "create" | "update" | "delete";

/** What one change did to one record and to the rows it owns. */
export interface HistoryRow {
  tenantId: string;
  changeId: string;
  entityType: Kind;
  entityId: string;
  entityName: string;
  action: Action;
  format: number;
  /** JSON: each row before and after. */
  edits: string;
}

export interface SearchEntry {
  tenantId: string;
  entityId: string;
  kind: Kind;
  name: string;
  reference: string | null;
  /** Folded words, separated by spaces. */
  nameWords: string;
  otherWords: string;
  /** The texts of `otherWords` that have several words, each in its order. */
  phrases: string;
  /** What a machine's links say of its parts, which is not in `otherWords`. */
  fittedPhrases: string;
  /** References without their punctuation, separated by spaces. */
  codes: string;
  /** The ids of its constructeurs and of its site, separated by spaces. */
  relatedIds: string;
  /** Each bin's folded words, separated by spaces, and the bins by commas. */
  bins: string;
}

/** The content of attachments, stored once for each tenant however many documents share it. */
export interface Blob {
  tenantId: string;
  hash: string;
  /** When its last document was deleted. */
  releasedAt: string | null;
  /** 0 when no text could be had from it. */
  pageCount: number;
  /** Why some or all of its text is missing. */
  problem: string | null;
  /** What its pages say that they lack, in short. */
  pageProblems: string | null;
  /** What the background queue has yet to do with it. `pictures` is OCR of what stands beside real text. */
  waitsFor: "reading" | "ocr" | "pictures" | null;
  textVersion: number;
  /** In pages. */
  ocrDone: number;
  ocrTotal: number;
}

export interface BlobPage {
  tenantId: string;
  hash: string;
  seq: number;
  heading: string | null;
  text: string;
  problem: string | null;
  ocr: "waiting" | "done" | null;
}

type RecordedTables = { [Table in keyof Rows]: Rows[Table] & Derived[Table] & { tenantId: string } };

export interface InventoryTables extends RecordedTables {
  changes: ChangeRow & ChangeSeal;
  history: HistoryRow & { seq: Generated<number> };
  /** The replies that a repeated call gets again. */
  replays: { tenantId: string; callerId: string; key: string; requestHash: string; reply: string; at: string };
  blobs: Blob;
  blobChunks: { tenantId: string; hash: string; seq: number; bytes: Uint8Array };
  blobPages: BlobPage;
  searchEntries: SearchEntry & { seq: Generated<number> };
  searchWords: { tenantId: string; word: string };
}
