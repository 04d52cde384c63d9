import { newId } from "../../../core/ids.js";
import type { Entity, Line } from "../../../store/inventory-tables.js";
import { hasKind } from "../../kernel/kinds.js";
import type { Reader } from "../../kernel/reader.js";

export const OVERRIDES = ["name", "reference", "prix", "position", "serialNumber"] as const satisfies (keyof Line)[];

export const FREE_SLOT = {
  requirementId: null,
  requirementName: null,
  modelTypeId: null,
  required: 0,
  defaultQuantity: null,
} as const;

/** A machine holds through links, and a part through slots. */
export const isLink = ({ ownerId }: Pick<Line, "ownerId">) => hasKind(ownerId, ["machine"]);

export type FilledLine = Line & { itemId: string };

export const filledLines = <Row extends Pick<Line, "itemId">>(lines: Row[]) =>
  lines.filter((line): line is Row & { itemId: string } => line.itemId !== null);

export const fits = (held: Entity, { type, modelTypeId }: Pick<Line, "type" | "modelTypeId">) =>
  held.kind === type && (modelTypeId === null || held.modelTypeId === modelTypeId);

/** A link or a free slot with nothing in it, unless `given` says otherwise. */
export const newLine = (given: Pick<Line, "ownerId" | "rank" | "type"> & Partial<Line>): Line => ({
  id: newId(isLink(given) ? "lnk" : "slt"),
  itemId: null,
  quantity: "1",
  ...FREE_SLOT,
  name: null,
  reference: null,
  prix: null,
  position: null,
  serialNumber: null,
  ...given,
});

export const nextRank = (lines: readonly { rank: number }[]) =>
  lines.reduce((next, { rank }) => Math.max(next, rank + 1), 0);

export const linesInOrder = (reader: Reader, ownerId: string) =>
  reader.from("lines").where("ownerId", "=", ownerId).orderBy("rank").orderBy("id");

/** The rank of a line added to this owner. */
export const rankAfterLast = async (reader: Reader, ownerId: string) =>
  nextRank(await reader.from("lines").where("ownerId", "=", ownerId).orderBy("rank", "desc").limit(1).execute());
