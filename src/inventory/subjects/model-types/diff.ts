import { distinct, filled } from "../../../core/lists.js";
import type { Difference, DiffWords } from "../../kernel/history/diff.js";
import { difference } from "../../kernel/history/diff.js";
import type { Structure } from "../model-structure.js";

const LISTS = { requirement: "requirements", customField: "customFields" } as const;

/** One line for each requirement and each field that differs. */
export function structureDifferences(before: Structure, after: Structure, words: DiffWords): Difference[] {
  const named = ({ modelTypeId, ...entry }: { name: string; modelTypeId?: string | null }) =>
    words.knows(modelTypeId) ? { ...entry, modelType: words.nameOf(modelTypeId) } : { ...entry, modelTypeId };
  return Object.entries(LISTS).flatMap(([field, list]) => {
    const entriesIn = (structure: Structure) =>
      new Map(structure[list].map(({ id, ...entry }) => [id, filled(named(entry))]));
    const [was, is] = [entriesIn(before), entriesIn(after)];
    return distinct([...was.keys(), ...is.keys()]).flatMap((id) =>
      difference(field, (is.get(id) ?? was.get(id))?.name ?? null, was.get(id) ?? null, is.get(id) ?? null),
    );
  });
}
