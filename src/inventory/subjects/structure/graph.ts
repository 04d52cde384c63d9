import { groupBy } from "../../../core/lists.js";
import { forKeys } from "../../../store/bulk.js";
import type { Line } from "../../../store/inventory-tables.js";
import type { Reader } from "../../kernel/reader.js";

// Shared children can give a small graph billions of paths, so every walk here visits each item once.

async function walk(
  starts: Iterable<string>,
  step: (ids: string[]) => Promise<Line[]>,
  next: (line: Line) => string | null,
) {
  const seen = new Set(starts);
  const lines: Line[] = [];
  for (let level = [...seen]; level.length > 0; ) {
    const found = await step(level);
    level = [];
    for (const line of found) {
      lines.push(line);
      const id = next(line);
      if (id !== null && !seen.has(id)) {
        seen.add(id);
        level.push(id);
      }
    }
  }
  return lines;
}

/** Every line under these items, at any depth, empty slots included. */
export const linesBelow = (reader: Reader, ids: Iterable<string>) =>
  walk(
    ids,
    (level) => reader.rows("lines", "ownerId", level),
    (line) => (line.type === "product" ? null : line.itemId),
  );

/** Every line by which something holds these items, at any depth. */
export const linesAbove = (reader: Reader, ids: Iterable<string>) =>
  walk(
    ids,
    (level) => reader.rows("lines", "itemId", level),
    (line) => (isLink(line) ? null : line.ownerId),
  );

/** These items, and all that they hold through `lines`. */
export function reachable(ids: Iterable<string>, lines: Line[]): Set<string> {
  const linesOf = groupBy(lines, (line) => line.ownerId);
  const reached = new Set(ids);
  for (const id of reached) {
    for (const { itemId } of linesOf.get(id) ?? []) if (itemId !== null) reached.add(itemId);
  }
  return reached;
}

/** The items of `lines`, each before all that it holds. */
export function topDown(lines: Line[]): string[] {
  const linesOf = groupBy(lines, (line) => line.ownerId);
  const holders = new Map([...groupBy(lines, (line) => line.itemId)].map(([id, holding]) => [id, holding.length]));
  const order = [...linesOf.keys()].filter((id) => !holders.has(id));
  for (const id of order) {
    for (const { itemId } of linesOf.get(id) ?? []) {
      const left = (holders.get(itemId) ?? 0) - 1;
      holders.set(itemId, left);
      if (left === 0 && itemId !== null) order.push(itemId);
    }
  }
  return order;
}

export const isLink = ({ id }: Pick<Line, "id">) => id.startsWith("lnk_");

export const nextRank = (lines: readonly { rank: number }[]) =>
  lines.reduce((next, { rank }) => Math.max(next, rank + 1), 0);

/** The lines of a cycle that can be reached from these composants, if there is one. */
export async function findCycle(reader: Reader, composantIds: string[]): Promise<Line[] | undefined> {
  const nested = (level: string[]) =>
    forKeys(level, (ids) => reader.from("lines").where("ownerId", "in", ids).where("type", "=", "composant").execute());
  const unvisited = groupBy(await walk(composantIds, nested, (line) => line.itemId), (line) => line.ownerId);

  // Depth first, with a stack of our own: a chain can be deeper than the call stack.
  for (const start of composantIds) {
    const path: Line[] = [];
    const depthOf = new Map([[start, 0]]);
    for (let current: string | undefined = start; current !== undefined; ) {
      const line: Line | undefined = unvisited.get(current)?.pop();
      if (!line) {
        depthOf.delete(current);
        current = path.pop()?.ownerId;
      } else if (line.itemId !== null) {
        path.push(line);
        const depth = depthOf.get(line.itemId);
        if (depth !== undefined) return path.slice(depth);
        depthOf.set(line.itemId, path.length);
        current = line.itemId;
      }
    }
  }
  return undefined;
}
