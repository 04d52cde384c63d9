import { distinct, groupBy } from "../../../core/lists.js";
import { forKeys } from "../../../store/bulk.js";
import type { Line } from "../../../store/inventory-tables.js";
import type { Reader } from "../../kernel/reader.js";
import { isLink } from "./lines.js";

// Shared children can give a small graph billions of paths, so every walk here visits each item once.

type Step = (ids: string[]) => Promise<Line[]>;

/** Gives the lines that lead on from `starts`, a level at a time. */
async function* levels(starts: Iterable<string>, step: Step, next: (line: Line) => string | null) {
  const seen = new Set(starts);
  for (let level = [...seen]; level.length > 0; ) {
    const lines = await step(level);
    level = distinct(lines.map(next)).filter((id) => !seen.has(id));
    for (const id of level) seen.add(id);
    yield lines;
  }
}

async function walk(starts: Iterable<string>, step: Step, next: (line: Line) => string | null): Promise<Line[]> {
  const found: Line[][] = [];
  for await (const lines of levels(starts, step, next)) found.push(lines);
  return found.flat();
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

export const machinesHolding = async (reader: Reader, partIds: string[]) =>
  new Set((await linesAbove(reader, partIds)).filter(isLink).map(({ ownerId }) => ownerId));

/** These items, and all that they hold through `lines`. */
export function reachable(ids: Iterable<string>, lines: Pick<Line, "ownerId" | "itemId">[]): Set<string> {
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

/** Any cycle through these lines is both above and below them, so the side that ends first is enough. */
async function shorterSide(reader: Reader, through: Line[]): Promise<Line[]> {
  const nested = (column: "ownerId" | "itemId") => async (level: string[]) => {
    const ofComposants = reader.from("lines").where("type", "=", "composant");
    const lines = await forKeys(level, (ids) => ofComposants.where(column, "in", ids).execute());
    return lines.filter((line) => !isLink(line));
  };
  const side = (from: "ownerId" | "itemId", to: "ownerId" | "itemId") => {
    const found: Line[][] = [];
    return { found, rest: levels(distinct(through.map((line) => line[to])), nested(from), (line) => line[to]) };
  };
  const sides = [side("ownerId", "itemId"), side("itemId", "ownerId")];
  for (;;) {
    for (const { found, rest } of sides) {
      const { done, value } = await rest.next();
      if (done) return found.flat();
      found.push(value);
    }
  }
}

/** The lines of a cycle through one of these slots, if there is one. */
export async function findCycle(reader: Reader, slots: Line[]): Promise<Line[] | undefined> {
  const unvisited = groupBy(await shorterSide(reader, slots), (line) => line.ownerId);

  // Depth first, with a stack of our own: a chain can be deeper than the call stack.
  for (const start of distinct(slots.map(({ ownerId }) => ownerId))) {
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

export async function machineIdsAt(reader: Reader, siteIds: string[]): Promise<string[]> {
  const machines = reader.from("entities").clearSelect().select("id");
  return (await forKeys(siteIds, (some) => machines.where("siteId", "in", some).execute())).map(({ id }) => id);
}

/** These sites, their machines, and all that those hold. */
export async function allAt(reader: Reader, siteIds: string[]): Promise<Set<string>> {
  const machineIds = await machineIdsAt(reader, siteIds);
  return reachable([...siteIds, ...machineIds], await linesBelow(reader, machineIds));
}
