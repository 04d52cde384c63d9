import type { Channel } from "../../core/tool.js";
import { consoleLink } from "../../core/tool.js";
import type { Entity, ItemKind, Kind, PartKind } from "../../store/inventory-tables.js";

export const PART_KINDS = ["composant", "piece", "product"] as const satisfies PartKind[];
export const ITEM_KINDS = ["machine", ...PART_KINDS] as const satisfies ItemKind[];
/** What comments and documents attach to. */
export const ANNOTATED_KINDS = [...ITEM_KINDS, "site"] as const satisfies Kind[];
export const ALL_KINDS = [...ITEM_KINDS, "site", "constructeur", "model_type"] as const satisfies Kind[];

export const KINDS: Record<Kind, { label: string; prefix: string; idArgument: string }> = {
  machine: { label: "Machine", prefix: "mac", idArgument: "machineId" },
  composant: { label: "Composant", prefix: "cmp", idArgument: "composantId" },
  piece: { label: "Piece", prefix: "pce", idArgument: "pieceId" },
  product: { label: "Product", prefix: "prd", idArgument: "productId" },
  site: { label: "Site", prefix: "sit", idArgument: "siteId" },
  constructeur: { label: "Constructeur", prefix: "con", idArgument: "constructeurId" },
  model_type: { label: "Model type", prefix: "typ", idArgument: "modelTypeId" },
};

/** A record that is known to be of one of these kinds. */
export type EntityOf<K extends Kind> = Entity & { kind: K };

export const isOfKind = <K extends Kind>(entity: Entity, kinds: readonly K[]): entity is EntityOf<K> =>
  kinds.some((kind) => kind === entity.kind);

/** What each kind of item may hold. */
export const HOLDS: Record<ItemKind, readonly PartKind[]> = {
  machine: PART_KINDS,
  composant: PART_KINDS,
  piece: ["product"],
  product: [],
};

export const isPart = (kind: Kind): kind is PartKind => PART_KINDS.some((part) => part === kind);

export const isItem = (kind: Kind): kind is ItemKind => kind === "machine" || isPart(kind);

export const canHold = (owner: Kind, held: Kind) => isItem(owner) && isPart(held) && HOLDS[owner].includes(held);

export const hasKind = (id: string, kinds: readonly Kind[]) => kinds.some((kind) => id.startsWith(KINDS[kind].prefix));

/** Its page in the console. */
export const recordLink = (channel: Channel, { kind, id }: Pick<Entity, "kind" | "id">) =>
  consoleLink(channel, `${kind.replace("_", "-")}s/${id}`);

export const nounOf = (kind: Kind) => KINDS[kind].label.toLowerCase();

/** A record as messages name it: enough to tell it from its namesakes, and to call a tool on it. */
export const mention = ({ kind, name, reference, id }: Pick<Entity, "kind" | "name" | "reference" | "id">) =>
  `${nounOf(kind)} "${name}" (${reference ? `${reference}, ` : ""}${id})`;

/** How a sheet names a record that its row points at. */
export const codeOrName = ({ reference, name }: Pick<Entity, "reference" | "name">) => reference ?? name;
