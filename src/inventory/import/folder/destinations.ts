// Which record each file goes to: the nearest item that its path names and that fits its place, or else that place.
import { parse } from "node:path";
import { listed } from "../../../core/lists.js";
import { clip, quote } from "../../../core/text.js";
import type { Entity } from "../../../store/inventory-tables.js";
import { mention } from "../../kernel/kinds.js";
import type { Reader } from "../../kernel/reader.js";
import { ItemIndex, type Match, suffixAfter } from "./items.js";
import { type Steps, shownPath } from "./listing.js";
import { type Place, placeOf, SiteTree, unknownSiteStep } from "./places.js";

export interface Destination {
  /** None for a file that goes to a site yet to be made, or that has nowhere to go. */
  owner?: Entity;
  /** An item's reference or name, a folder named after a site, or the caller's site for want of those. */
  by: Match["by"] | "place" | "default";
  /** The step of the path that decided it. */
  step?: number;
}

const LONGEST_PATH = 300;

export class Destinations {
  /** Each is about a folder or a file, and is said once however many files lie under it. */
  readonly warnings = new Set<string>();

  private constructor(
    readonly tree: SiteTree,
    readonly index: ItemIndex,
    readonly start: Entity | undefined,
  ) {}

  static async read(reader: Reader, files: Steps[], site: string | undefined): Promise<Destinations> {
    const tree = await SiteTree.read(reader);
    return new Destinations(tree, await ItemIndex.read(reader, files), site ? tree.given(site) : undefined);
  }

  of(steps: Steps): Destination {
    const place = placeOf(this.tree, steps.slice(0, -1), this.start);
    const { sites, certain, conflict } = place;
    if (conflict) {
      const said = `names the site ${quote(conflict.site.name)} inside ${this.tree.paths(sites)}`;
      this.#warn(steps, conflict.step, `${said}, so nothing from there down is taken for an item or a site.`);
    }
    const item = this.#nearestItem(steps, place);
    if (item) return item;

    const last = place.steps.at(-1);
    if (last === undefined) return { owner: this.start, by: "default" };
    if (sites.length > 1)
      this.#warn(steps, last, `could be the site ${this.tree.paths(sites)}, so it is taken for none.`);
    const namesakes = this.#namesakesOfSite(steps[last] ?? "", place);
    if (namesakes.length > 0) {
      const said = `names a site, and also the ${listed(namesakes.map(mention))}`;
      this.#warn(steps, last, `${said}. For an item, start the name with its reference.`);
    }
    return { owner: certain?.site, by: certain?.step === undefined ? "default" : "place", step: certain?.step };
  }

  #warn(steps: Steps, step: number, said: string): void {
    const path = JSON.stringify(clip(shownPath(steps.slice(0, step + 1)), LONGEST_PATH));
    this.warnings.add(`The ${step === steps.length - 1 ? "file" : "folder"} ${path} ${said}`);
  }

  #namesakesOfSite(folder: string, place: Place): Entity[] {
    return this.index.matches(folder, false).flatMap(({ items }) => this.#fitting(items, place));
  }

  #nearestItem(steps: Steps, place: Place): Destination | undefined {
    const fileStep = steps.length - 1;
    const candidates = [...steps.keys()].slice(0, place.conflict?.step).filter((step) => !place.steps.includes(step));
    const [nearest, ...outer] = candidates.reverse().flatMap((step) => this.#itemAt(steps, step, place) ?? []);
    const above = outer.find(({ owner }) => owner.kind === "machine");
    const machine = above?.owner;
    const isNamedPart = nearest?.by === "name" && nearest.owner.kind !== "machine";
    if (isNamedPart && machine && !this.index.mayHold(machine, nearest.owner)) {
      const said = `is not taken for the ${mention(nearest.owner)}, which the ${mention(machine)} does not hold.`;
      this.#warn(steps, nearest.step, said);
      return above;
    }
    if (nearest) this.#warnOfNearMisses(steps, place, nearest);
    if (nearest?.step === fileStep && nearest.owner.kind === "machine" && machine && machine.id !== nearest.owner.id) {
      const said = `goes to the ${mention(nearest.owner)}, though it is in a folder of the ${mention(machine)}.`;
      this.#warn(steps, fileStep, said);
    }
    return nearest;
  }

  /** The path may be about an item, or a site, that the plant does not have yet. */
  #warnOfNearMisses(steps: Steps, place: Place, { owner, by, step }: Required<Destination>): void {
    const name = steps[step] ?? "";
    if (by === "reference") {
      const suffix = suffixAfter(step === steps.length - 1 ? parse(name).name : name, owner);
      if (suffix)
        this.#warn(steps, step, `is taken for the ${mention(owner)}, though ${quote(suffix)} follows that reference.`);
      return;
    }
    const unknown = owner.siteId ? unknownSiteStep(this.tree, steps.slice(0, step), place, owner.siteId) : undefined;
    if (unknown === undefined) return;
    const at = quote(this.tree.sites.pathOf(owner.siteId ?? ""));
    this.#warn(
      steps,
      unknown,
      `names no known site, and ${quote(name)} in it is taken for the ${mention(owner)} at ${at}.`,
    );
  }

  /** The best that fit: machines on the very site, then in it, then parts and machines recorded less precisely. */
  #fitting(items: Entity[], { sites }: Place): Entity[] {
    if (sites.length === 0) return items;
    const where = (fits: (siteId: string, placeId: string) => boolean) =>
      items.filter(({ siteId }) => siteId !== null && sites.some(({ id }) => fits(siteId, id)));
    const ranks = [
      sites.length === 1 ? where((siteId, id) => siteId === id) : [],
      where((siteId, id) => this.tree.isWithin(siteId, id)),
      [...where((siteId, id) => this.tree.isWithin(id, siteId)), ...items.filter(({ siteId }) => siteId === null)],
    ];
    return ranks.find((rank) => rank.length > 0) ?? [];
  }

  #itemAt(steps: Steps, step: number, place: Place): Required<Destination> | undefined {
    const matches = this.index.matches(steps[step] ?? "", step === steps.length - 1);
    for (const { by, items } of matches) {
      const fitting = this.#fitting(items, place);
      const [owner, other] = fitting;
      if (owner && !other) return { owner, by, step };
      if (!owner) continue;
      const said = `could be the ${listed(fitting.map(mention), fitting.length, " or the ")}`;
      this.#warn(steps, step, `${said}, so it is taken for none. Name it by a reference that only one has.`);
      return undefined;
    }
    return matches[0] && this.#itemElsewhere(steps, step, place, matches[0]);
  }

  /** Plants reuse names, so only a reference outweighs the caller's site. Nothing outweighs the path's own. */
  #itemElsewhere(steps: Steps, step: number, place: Place, { by, items }: Match): Required<Destination> | undefined {
    const [owner, other] = items;
    const located = items.map((item) => `${mention(item)} at ${quote(this.tree.sites.pathOf(item.siteId ?? ""))}`);
    const said = `names the ${listed(located, located.length, " or the ")}, outside ${this.tree.paths(place.sites)}`;
    const isTaken = owner && !other && by === "reference" && place.steps.length === 0;
    this.#warn(steps, step, `${said}${isTaken ? ". Its reference is followed." : ", so that name is not followed."}`);
    return isTaken ? { owner, by, step } : undefined;
  }
}
