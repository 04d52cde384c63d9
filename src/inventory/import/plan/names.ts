import { looksLikeId } from "../../../core/ids.js";
import { distinct, groupBy } from "../../../core/lists.js";
import { fold, quote } from "../../../core/text.js";
import { forKeys } from "../../../store/bulk.js";
import type { Entity, Kind } from "../../../store/inventory-tables.js";
import { nounOf } from "../../kernel/kinds.js";
import type { Reader } from "../../kernel/reader.js";
import type { UnitOfWork } from "../../kernel/unit-of-work.js";
import { codeOf } from "../../search/words.js";
import { firstAlike } from "./similar-names.js";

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

/** Warns of new sites and constructeurs whose names look like another's. Call it before they are written. */
export async function lookalikes(reader: Reader, drafts: Entity[]): Promise<string[]> {
  const warnings: string[] = [];
  for (const kind of ["site", "constructeur"] as const) {
    const added = drafts.filter((draft) => draft.kind === kind);
    if (added.length === 0) continue;
    const known = await reader.from("entities").clearSelect().select("name").where("kind", "=", kind).execute();
    const names = [...known, ...added].map(({ name }) => name);
    const alike = firstAlike(names.map(codeOf));
    for (const [offset, { name }] of added.entries()) {
      const index = known.length + offset;
      const first = alike[index] ?? index;
      const other = first < index ? names[first] : undefined;
      if (other !== undefined)
        warnings.push(`The new ${nounOf(kind)} ${quote(name)} looks like ${quote(other)}. Both are kept.`);
    }
  }
  return warnings;
}
