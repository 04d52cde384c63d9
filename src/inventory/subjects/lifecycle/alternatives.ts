import { distinct, SHOWN } from "../../../core/lists.js";
import type { Entity } from "../../../store/inventory-tables.js";
import { Entities, type Reader } from "../../kernel/reader.js";

export const statusOf = ({ status }: Pick<Entity, "status">) => status ?? "active";

export const storedStatus = (status: ReturnType<typeof statusOf> | null | undefined) =>
  status === "active" ? null : status;

export interface Alternative {
  part: Entity;
  as: "replacement" | "substitute";
}

/** These parts, what replaced them, what replaced that, and so on. */
export async function withReplacements(reader: Reader, parts: Entity[]): Promise<Entities> {
  const known = new Entities(parts.map((part) => [part.id, part]));
  for (let level = parts; level.length > 0; ) {
    const ids = distinct(level.map(({ replacedById }) => replacedById)).filter((id) => !known.has(id));
    level = await reader.rows("entities", "id", ids);
    for (const part of level) known.set(part.id, part);
  }
  return known;
}

/** What replaced a part, in order. It ends before it would come round again. */
export function replacementsOf(part: Entity, known: Entities): Entity[] {
  const chain = new Set<Entity>();
  for (
    let next = known.get(part.replacedById ?? "");
    next && !chain.has(next);
    next = known.get(next.replacedById ?? "")
  )
    chain.add(next);
  return [...chain];
}

/** What may be fitted in place of each of these parts: what replaced it, and its substitutes. */
export async function alternativesOf(reader: Reader, parts: Entity[]): Promise<Map<string, Alternative[]>> {
  const known = await withReplacements(reader, parts);
  const substitutes = await reader.ownedByEach(
    "substitutes",
    parts.map(({ id }) => id),
  );
  const others = await reader.entities([...substitutes.values()].flat().map(({ substituteId }) => substituteId));
  return new Map(
    parts.map((part) => {
      const chain = replacementsOf(part, known);
      const listed = (substitutes.get(part.id) ?? []).filter(({ substituteId }) =>
        chain.every(({ id }) => id !== substituteId),
      );
      const all = [
        ...chain.map((other): Alternative => ({ part: other, as: "replacement" })),
        ...listed.map(({ substituteId }): Alternative => ({ part: others.at(substituteId), as: "substitute" })),
      ];
      return [part.id, all.slice(0, SHOWN)];
    }),
  );
}
