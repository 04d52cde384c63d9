import { invalid } from "../../../core/errors.js";
import { looksLikeId } from "../../../core/ids.js";
import { distinct, groupBy, listed } from "../../../core/lists.js";
import { fold, quote } from "../../../core/text.js";
import { forKeys } from "../../../store/bulk.js";
import type { Alias, Entity, Kind } from "../../../store/inventory-tables.js";
import { mention, nounOf } from "../../kernel/kinds.js";
import type { Reader } from "../../kernel/reader.js";
import { MOST_SITE_LEVELS, PATH_SEPARATOR } from "../../kernel/reader.js";
import type { UnitOfWork } from "../../kernel/unit-of-work.js";
import { sitesByPath } from "../../search/sites.js";
import { codeOf } from "../../search/words.js";
import { firstAlike } from "./similar-names.js";

export const recordsNamed = (reader: Reader, kinds: readonly Kind[], names: string[]) =>
  forKeys(names.map(fold), (keys) =>
    reader.from("entities").where("kind", "in", kinds).where("nameKey", "in", keys).execute(),
  );

/** The records that these columns of merged records now stand for, by the text of each. */
export async function keptRecords(reader: Reader, column: "formerId" | "nameKey" | "referenceKey", keys: string[]) {
  const hasMerges = await reader.from("aliases").limit(1).executeTakeFirst();
  const aliases = hasMerges ? await reader.rows("aliases", column, keys) : [];
  const owners = await reader.entities(aliases.map(({ ownerId }) => ownerId));
  const keyOf = (alias: Alias) =>
    ({ formerId: alias.formerId, nameKey: fold(alias.name), referenceKey: fold(alias.reference ?? "") })[column];
  return new Map(
    [...groupBy(aliases, keyOf)].map(([key, some]) => [key, distinct(some.map(({ ownerId }) => owners.at(ownerId)))]),
  );
}

/** "Vitré / Bât. A / Ligne 2" gives "Vitré / Bât. A" and "Ligne 2". */
function splitPath(text: string): [above: string, name: string] | undefined {
  const cut = text.lastIndexOf(PATH_SEPARATOR);
  return cut > 0 ? [text.slice(0, cut), text.slice(cut + PATH_SEPARATOR.length)] : undefined;
}

const withPathsAbove = (text: string) =>
  text
    .split(PATH_SEPARATOR)
    .slice(0, MOST_SITE_LEVELS)
    .map((_, index, names) => names.slice(0, index + 1).join(PATH_SEPARATOR))
    .concat(text);

/** The sites, constructeurs or model types that a table's cells name. */
export class Names {
  readonly #drafted = new Set<Entity>();
  readonly #byText = new Map<string, Entity>();

  private constructor(
    readonly work: UnitOfWork,
    readonly kind: Kind,
    readonly known: Map<string, Entity[]>,
  ) {}

  static async of(work: UnitOfWork, kind: Kind, cells: (string | undefined)[]): Promise<Names> {
    const texts = kind === "site" ? distinct(distinct(cells).flatMap(withPathsAbove)) : distinct(cells);
    const known = groupBy(await recordsNamed(work, [kind], texts), ({ name }) => fold(name));
    for (const [id, entity] of await work.entities(texts.filter(looksLikeId)))
      if (entity.kind === kind) known.set(id, [entity]);
    const unknown = texts.filter((text) => !known.has(fold(text)));
    for (const text of kind === "site" ? unknown.filter((each) => each.includes("/")) : [])
      known.set(fold(text), await sitesByPath(work, text));
    for (const column of kind === "constructeur" ? (["formerId", "nameKey"] as const) : []) {
      for (const [key, kept] of await keptRecords(work, column, unknown.map(fold)))
        known.set(
          key,
          kept.filter((entity) => entity.kind === kind),
        );
    }
    return new Names(work, kind, known);
  }

  find(text: string): Entity[] {
    return this.known.get(fold(text)) ?? [];
  }

  /** A top site wins over its nested namesakes. */
  #only(text: string): Entity | undefined {
    const found = this.find(text);
    const top = found.find(({ parentId }) => parentId === null);
    if (top || found.length < 2) return top ?? found[0];
    throw invalid(
      `the site ${quote(text)} could be ${listed(found.map(mention))}. Give its path, as in "Plant / Line 2"`,
    );
  }

  /** A path that starts at a site which is already there. */
  #isRooted(text: string): boolean {
    return withPathsAbove(text).some((path) => this.find(path).some((site) => !this.#drafted.has(site)));
  }

  #draft(text: string): Entity {
    const [above, name] = (this.kind === "site" && this.#isRooted(text) && splitPath(text)) || [undefined, text];
    const entity = this.work.draft({ kind: this.kind, name, parentId: above && this.findOrDraft(above).id });
    this.known.set(fold(text), [entity]);
    this.#drafted.add(entity);
    return entity;
  }

  get drafts(): Entity[] {
    return [...this.#drafted];
  }

  findOrDraft(text: string): Entity {
    const entity = this.#byText.get(text) ?? this.#only(text) ?? this.#draft(text);
    this.#byText.set(text, entity);
    return entity;
  }
}

/** Warns of new sites and constructeurs whose names look like another's. Call it before they are written. */
export async function lookalikes(reader: Reader, drafts: Entity[]): Promise<string[]> {
  const warnings: string[] = [];
  for (const kind of ["site", "constructeur"] as const) {
    // Lines and buildings are meant to have like names.
    const added = drafts.filter((draft) => draft.kind === kind && draft.parentId === null);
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
