import { looksLikeId } from "../../../core/ids.js";
import { distinct, groupBy, listed } from "../../../core/lists.js";
import { fold, quote } from "../../../core/text.js";
import { forKeys } from "../../../store/bulk.js";
import type { Alias, Entity, Kind, PartKind } from "../../../store/inventory-tables.js";
import { mention, nounOf } from "../../kernel/kinds.js";
import type { Reader } from "../../kernel/reader.js";
import { MOST_SITE_LEVELS, PATH_SEPARATOR } from "../../kernel/reader.js";
import type { UnitOfWork } from "../../kernel/unit-of-work.js";
import { sitesByPath } from "../../search/sites.js";
import { codeOf } from "../../search/words.js";
import { refusalOf } from "../../sheets/problems.js";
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
  readonly #byPlace = new Map<string, Entity>();
  readonly #byText = new Map<string, Entity>();

  private constructor(
    readonly work: UnitOfWork,
    readonly kind: Kind,
    readonly known: Map<string, Entity[]>,
    /** The paths that are meant as such, though their top site is new. */
    readonly newRoots: Set<string>,
  ) {}

  static async of(work: UnitOfWork, kind: Kind, cells: (string | undefined)[], arePaths = false): Promise<Names> {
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
    return new Names(work, kind, known, new Set((arePaths ? texts : distinct(cells)).map(fold)));
  }

  find(text: string): Entity[] {
    return this.known.get(fold(text)) ?? [];
  }

  /** A top site wins over its nested namesakes. */
  #only(text: string): Entity | undefined {
    const found = this.find(text);
    const top = found.find(({ parentId }) => parentId === null);
    if (top || found.length < 2) return top ?? found[0];
    throw refusalOf(
      "WHICH_SITE",
      `the site ${quote(text)} could be ${listed(found.map(mention))}. Give its path, as in "Plant / Line 2"`,
    );
  }

  /** "Est / Ouest" is one name, unless there is a site called Est. */
  #isPath(text: string): boolean {
    const isSite = (path: string) => this.find(path).length > 0 || this.newRoots.has(fold(path));
    return this.kind === "site" && withPathsAbove(text).some((path) => path !== text && isSite(path));
  }

  /** The site of that name in another, or at the top. Its name must be among the cells that this was made from. */
  findOrDraftIn(parentId: string | null, name: string): Entity {
    const key = `${parentId} ${fold(name)}`;
    let site = this.#byPlace.get(key) ?? this.find(name).find((known) => known.parentId === parentId);
    if (!site) {
      site = this.work.draft({ kind: this.kind, name, parentId });
      this.#drafted.add(site);
    }
    this.#byPlace.set(key, site);
    return site;
  }

  draftModelType(name: string, category: PartKind): Entity {
    const modelType = this.work.draft({
      kind: this.kind,
      name,
      category,
      structure: JSON.stringify({ requirements: [], customFields: [] }),
    });
    this.known.set(fold(name), [...this.find(name), modelType]);
    this.#drafted.add(modelType);
    return modelType;
  }

  #draft(text: string): Entity {
    const path = this.#isPath(text) && splitPath(text);
    return path ? this.findOrDraftIn(this.findOrDraft(path[0]).id, path[1]) : this.findOrDraftIn(null, text);
  }

  isDraft(entity: Entity): boolean {
    return this.#drafted.has(entity);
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
