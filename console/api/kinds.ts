import { Bolt, Boxes, Cog, Droplets, Factory, type LucideIcon, Shapes, Truck } from "lucide-react";
import type { Phrase } from "../text/translate";
import type { Kind, PartKind } from "./types";

interface About {
  path: string;
  /** How its ids begin. */
  prefix: string;
  idArgument: string;
  plural: Phrase;
  add: Phrase;
  Icon: LucideIcon;
  columns: string[];
}

const part = ["reference", "modelType", "prix"];

// biome-ignore format: a table reads best in rows
export const KINDS: Record<Kind, About> = {
  machine: { path: "machines", prefix: "mac", idArgument: "machineId", plural: "Machines", add: "New machine", Icon: Cog, columns: ["reference", "site"] },
  composant: { path: "composants", prefix: "cmp", idArgument: "composantId", plural: "Components", add: "New component", Icon: Boxes, columns: part },
  piece: { path: "pieces", prefix: "pce", idArgument: "pieceId", plural: "Parts", add: "New part", Icon: Bolt, columns: part },
  product: { path: "products", prefix: "prd", idArgument: "productId", plural: "Products", add: "New product", Icon: Droplets, columns: part },
  site: { path: "sites", prefix: "sit", idArgument: "siteId", plural: "Sites", add: "New site", Icon: Factory, columns: ["city"] },
  constructeur: { path: "constructeurs", prefix: "con", idArgument: "constructeurId", plural: "Suppliers", add: "New supplier", Icon: Truck, columns: ["email", "phone"] },
  model_type: { path: "model-types", prefix: "typ", idArgument: "modelTypeId", plural: "Model types", add: "New model type", Icon: Shapes, columns: ["category"] },
};

export const kinds = Object.keys(KINDS) as Kind[];
export const PART_KINDS: PartKind[] = ["composant", "piece", "product"];

export const isPart = (kind: Kind): kind is PartKind => PART_KINDS.includes(kind as PartKind);

export const kindOf = (id: string) => kinds.find((kind) => id.startsWith(`${KINDS[kind].prefix}_`));

export const addressOf = (id: string) => `/${KINDS[kindOf(id) ?? "machine"].path}/${id}`;
