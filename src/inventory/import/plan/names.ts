import { distance } from "fastest-levenshtein";
import { looksLikeId } from "../../../core/ids.js";
import { distinct, groupBy } from "../../../core/lists.js";
import { fold, quote } from "../../../core/text.js";
import { forKeys } from "../../../store/bulk.js";
import type { Entity, Kind } from "../../../store/inventory-tables.js";
import { nounOf } from "../../kernel/kinds.js";
import type { Reader } from "../../kernel/reader.js";
import type { UnitOfWork } from "../../kernel/unit-of-work.js";
import { codeOf } from "../../search/words.js";

/** Comparing each new name with each known one stops being worth its time past this many of either. */
const MOST_COMPARED = 1000;

export const recordsNamed = (reader: Reader, kinds: readonly Kind[], names: string[]) =>
  forKeys(names.map(fold), (keys) =>
    reader.from("entities").where("kind", "in", kinds).where("nameKey", "in", keys).execute(),
  );

/** The sites, constructeurs or model types that a table's cells name. */
export class Names {
  readonly drafts: Entity[] = [];
  readonly #byText = new Map<string, Entity>();

  private constructor(
    readonly work: UnitOfWork,
    readonly kind: Kind,
    readonly known: Map<string, Entity[]>,
  ) {}

  static async of(work: UnitOfWork, kind: Kind, cells: (string | undefined)[]): Promise<Names> {
    const texts = distinct(cells);
    const known = groupBy(await recordsNamed(work, [kind], texts), ({ name }) => fold(name));
    for (const [id, entity] of await work.entities(texts.filter(looksLikeId)))
      if (entity.kind === kind) known.set(id, [entity]);
    return new Names(work, kind, known);
  }

  find(text: string): Entity[] {
    return this.known.get(fold(text)) ?? [];
  }

  findOrDraft(text: string): Entity {
    let entity = this.#byText.get(text) ?? this.find(text)[0];
    if (!entity) {
      entity = this.work.draft({ kind: this.kind, name: text });
      this.known.set(fold(text), [entity]);
      this.drafts.push(entity);
    }
    this.#byText.set(text, entity);
    return entity;
  }
}

function areAlike(a: string, b: string): boolean {
  const shortest = Math.min(a.length, b.length);
  // "Atelier 1" and "Atelier 12" are two places.
  if (a.replace(/\D/g, "") !== b.replace(/\D/g, "")) return false;
  return (shortest >= 3 && (a.startsWith(b) || b.startsWith(a))) || a === b || (shortest >= 5 && distance(a, b) === 1);
}

/** Warns of new sites and constructeurs whose names look like another's. Call it before they are written. */
export async function lookalikes(reader: Reader, drafts: Entity[]): Promise<string[]> {
  const warnings: string[] = [];
  for (const kind of ["site", "constructeur"] as const) {
    const added = drafts.filter((draft) => draft.kind === kind).slice(0, MOST_COMPARED);
    if (added.length === 0) continue;
    const known = await reader.from("entities").where("kind", "=", kind).limit(MOST_COMPARED).execute();
    const codes = known.map(({ name }) => ({ name, code: codeOf(name) }));
    for (const { name } of added) {
      const code = codeOf(name);
      const other = codes.find((earlier) => areAlike(code, earlier.code));
      if (other)
        warnings.push(`The new ${nounOf(kind)} ${quote(name)} looks like ${quote(other.name)}. Both are kept.`);
      codes.push({ name, code });
    }
  }
  return warnings;
}
