// The server's own types, so that a reply cannot change without the console's knowing. Only types cross over.
import type { Replies } from "../../src/inventory/inventory";
import type { Kind } from "../../src/store/inventory-tables";

export type { Cause } from "../../src/core/causes";
export type { Difference } from "../../src/inventory/kernel/history/diff";
export type { FieldDefinition } from "../../src/inventory/subjects/model-structure";
export type { PartKind } from "../../src/store/inventory-tables";
export type { Kind, Replies };

export interface Schema {
  type?: string | string[];
  enum?: string[];
  anyOf?: Schema[];
  default?: string;
  properties?: Record<string, Schema>;
  required?: string[];
}

export interface Session {
  id: string;
  name: string;
  role: string;
  /** Changes with its role and its scopes. */
  rights: string;
  /** An admin who is confined to a site does not. */
  administers?: boolean;
  publicUrl?: string;
  tools: { name: string; inputSchema: Schema }[];
}

export type Page<Item> = Omit<Replies["search_inventory"], "items"> & { items: Item[] };

type ListTool = { [Name in keyof Replies]: Replies[Name] extends { items: unknown[] } ? Name : never }[keyof Replies];

/** One row of a list's reply, when it is not grouped. */
export type RowOf<Name extends ListTool> = Exclude<Replies[Name]["items"][number], { group: unknown }>;

/** One row of a list's reply, when it is grouped. */
export type GroupOf<Name extends ListTool> = Extract<Replies[Name]["items"][number], { group: unknown }>;

/** What every way of naming a record has. */
export type Brief = Pick<RowOf<"search_inventory">, "id" | "name"> &
  Partial<Pick<RowOf<"search_inventory">, "reference" | "type" | "path">>;

/** Any record, as a list or a get gives it. Forms and tables read its fields by name. */
export type Entity = Replies["get_piece"] &
  Partial<Pick<Replies["get_model_type"], "category" | "structure" | "requiredModelTypes">> &
  Record<string, unknown>;

export type FieldValue = RowOf<"list_custom_field_values">;
export type Requirement = Replies["get_model_type"]["structure"]["requirements"][number];
export type Slot = RowOf<"list_slots">;
export type Level = RowOf<"list_stock">;
export type ChangedRecord = Replies["undo_change"]["summary"]["records"][number];
export type HistoryEntry = RowOf<"get_activity_log">;
export type Change = Extract<GroupOf<"get_activity_log">, { changeId: string }>;
export type Summary = Replies["undo_change"]["summary"];
export type Movement = RowOf<"list_movements">;
export type Repair = RowOf<"list_interventions">;
export type Due = RowOf<"list_due">;
export type Document = RowOf<"list_documents">;
export type ListedProposal = RowOf<"proposal:list">;
export type Proposal = Replies["proposal:show"];
