// Where in the plant a file's folders say that it belongs.

import { groupBy, listed } from "../../../core/lists.js";
import { compareNames } from "../../../core/natural-order.js";
import { fold, quote, wordsOf } from "../../../core/text.js";
import type { Entity } from "../../../store/inventory-tables.js";
import type { Entities, Reader } from "../../kernel/reader.js";
import { pathKey } from "../../search/sites.js";
import { refusalOf } from "../../sheets/problems.js";
import type { Steps } from "./listing.js";

/** "02 - Vitré" and "Usine de Vitré" are folders for Vitré. */
const DECORATION = /^(\d{1,3} )?((site|usine|plant) (de |d |du )?)?/;

/** Without punctuation, which people drop from the names of folders. */
const looseKey = (name: string) => wordsOf(name).join(" ");

export class SiteTree {
  readonly #byName: Map<string, Entity[]>;
  readonly #byLooseName: Map<string, Entity[]>;

  private constructor(readonly sites: Entities) {
    this.#byName = groupBy(sites.values(), ({ name }) => fold(name));
    this.#byLooseName = groupBy(sites.values(), ({ name }) => looseKey(name));
    this.#byLooseName.delete("");
  }

  static async read(reader: Reader): Promise<SiteTree> {
    return new SiteTree(await reader.withPaths(await reader.from("entities").where("kind", "=", "site").execute()));
  }

  /** The site that an id, a name or a path stands for. A top site wins over its nested namesakes. */
  given(text: string): Entity | undefined {
    const found =
      this.#byName.get(fold(text)) ??
      [...this.sites.values()].filter(({ id }) => id === text || pathKey(this.sites.pathOf(id)) === pathKey(text));
    const top = found.find(({ parentId }) => parentId === null);
    if (top || found.length < 2) return top ?? found[0];
    throw refusalOf("WHICH_SITE", `the site ${quote(text)} could be ${this.paths(found)}. Give \`site\` its path`);
  }

  namedBy(folder: string): Entity[] {
    const key = looseKey(folder);
    const loosely = this.#byLooseName.get(key) ?? this.#byLooseName.get(key.replace(DECORATION, "")) ?? [];
    const exactly = this.#byName.get(fold(folder)) ?? [];
    // One plant may write "Bât. A" and another "Bat A", but two sites side by side are told apart by their spelling.
    const others = loosely.filter((site) => !exactly.some(({ parentId }) => parentId === site.parentId));
    return [...exactly, ...others];
  }

  isWithin(siteId: string, outerId: string): boolean {
    return this.sites.lineage(siteId).some(({ id }) => id === outerId);
  }

  paths(sites: Entity[]): string {
    return listed(sites.map(({ id }) => quote(this.sites.pathOf(id))).sort(compareNames), sites.length, " or ");
  }
}

export interface Place {
  /** The sites that it may be. None means anywhere. */
  sites: Entity[];
  /** The narrowest site that is beyond doubt, and the step that named it unless the caller did. */
  certain?: { site: Entity; step?: number };
  /** The caller's site. */
  start?: Entity;
  /** The steps that name sites. */
  steps: number[];
  /** A step that names another plant than the steps before it. */
  conflict?: { step: number; site: Entity };
}

function narrowed(tree: SiteTree, { sites, steps }: Place, named: Entity[]): Entity[] {
  const tops = named.filter(({ parentId }) => parentId === null);
  const children = named.filter(({ parentId }) => sites.some(({ id }) => id === parentId));
  if (children.length > 0) return children;
  // The caller's site is only where the path starts from, unless it starts from a top site of its own.
  if (steps.length === 0 && tops.length > 0) return tops;
  if (sites.length === 0) return named;
  const inner = named.filter((site) => sites.some(({ id }) => tree.isWithin(site.id, id)));
  // "Ligne 2/Vitré" says which of the lines is meant.
  return inner.length > 0 ? inner : sites.filter(({ id }) => named.some((site) => tree.isWithin(id, site.id)));
}

/** Each folder that names a site narrows the place. Levels may be left out, and other folders may lie between. */
export function placeOf(tree: SiteTree, folders: Steps, start: Entity | undefined): Place {
  const place: Place = { sites: start ? [start] : [], certain: start && { site: start }, start, steps: [] };
  for (const [step, folder] of folders.entries()) {
    const named = tree.namedBy(folder);
    const sites = narrowed(tree, place, named);
    const [site, other] = sites;
    if (site) {
      place.sites = sites;
      place.steps.push(step);
      if (!other) place.certain = { site, step };
    } else {
      const top = named.find(({ parentId }) => parentId === null);
      if (top) return { ...place, conflict: { step, site: top } };
    }
  }
  return place;
}

const withoutNumbers = (name: string) => looseKey(name).replace(/\d/g, "").trim();

/** A folder that stands where one of a machine's sites would: "Ligne 3" for "Ligne 1", or another plant above a line. */
export function unknownSiteStep(tree: SiteTree, folders: Steps, place: Place, siteId: string): number | undefined {
  // A site that is named below the machine's own folder leaves no doubt.
  if (place.steps.some((step) => step >= folders.length)) return undefined;
  const lineage = tree.sites.lineage(siteId);
  const isUnknown = (step: number) => !place.steps.includes(step);
  const stems = lineage.map(({ name }) => withoutNumbers(name)).filter(Boolean);
  const sibling = folders.findIndex(
    (folder, step) => isUnknown(step) && /\d/.test(folder) && stems.includes(withoutNumbers(folder)),
  );
  if (sibling >= 0) return sibling;
  const [first = 0] = place.steps;
  const namesPlant = place.steps.some((step) => tree.namedBy(folders[step] ?? "").some(({ parentId }) => !parentId));
  return first > 0 && !namesPlant && !place.start ? first - 1 : undefined;
}
