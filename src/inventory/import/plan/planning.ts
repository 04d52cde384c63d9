import { groupBy, listed } from "../../../core/lists.js";
import { clip, fold } from "../../../core/text.js";
import type { Entity } from "../../../store/inventory-tables.js";
import { MOST_SITE_LEVELS } from "../../kernel/reader.js";
import type { UnitOfWork } from "../../kernel/unit-of-work.js";
import type { SheetField, Subject } from "../../sheets/fields.js";
import type { Problem, ProblemCode } from "../../sheets/problems.js";
import { problemAt, refusalOf } from "../../sheets/problems.js";
import type { SheetRow } from "../../sheets/rows.js";
import type { ParsedSheet } from "../parse/sheet.js";
import { Names } from "./names.js";

export interface Destination {
  as: Subject;
  machine?: string;
  site?: string;
  createModelTypes?: boolean;
  keepNewer?: boolean;
  dryRun?: boolean;
}

/** What the steps of planning an import share. They write nothing, and note what is wrong with each row. */
export class Planning {
  readonly errors: Problem[] = [];
  readonly warnings: string[] = [];
  /** The rows that name a record by what one that was merged into it was called. */
  readonly formerRows = new Set<SheetRow>();
  readonly #placing = new Set<SheetRow>();

  private constructor(
    readonly work: UnitOfWork,
    readonly to: Destination,
    readonly labels: ParsedSheet["labels"],
    readonly sites: Names,
    readonly someSites: Entity[],
    readonly parentIds: Map<string, string | null>,
    /** In a list of sites, its rows by their folded names. */
    readonly siteRows: Map<string, SheetRow[]>,
  ) {}

  static async start(work: UnitOfWork, to: Destination, { labels }: ParsedSheet, rows: SheetRow[]): Promise<Planning> {
    const siteRows = to.as === "sites" && labels.parent ? rows : [];
    const cells = [
      to.site,
      ...rows.flatMap(({ site, places = [] }) => [site, ...places]),
      ...siteRows.flatMap(({ name, parentName }) => [name, parentName]),
    ];
    const sites = await Names.of(work, "site", cells, Boolean(labels.exportedAt));
    const allSites = work.from("entities").where("kind", "=", "site");
    const someSites = await allSites.orderBy("sortKey").limit(20).execute();
    const nested = await work
      .from("entities")
      .clearSelect()
      .select(["id", "parentId"])
      .where("parentId", "is not", null)
      .execute();
    const parentIds = new Map(nested.map(({ id, parentId }) => [id, parentId]));
    return new Planning(
      work,
      to,
      labels,
      sites,
      someSites,
      parentIds,
      groupBy(siteRows, ({ name = "" }) => fold(name)),
    );
  }

  refuse({ row }: SheetRow, field: SheetField, value: string | undefined, code: ProblemCode, message: string): void {
    this.errors.push(
      problemAt({ row, column: this.labels[field] ?? field, value: value ? clip(value) : null }, code, message),
    );
  }

  isWithin(siteId: string | null, outerId: string | null | undefined): boolean {
    return siteId !== null && (siteId === outerId || this.isWithin(this.parentIds.get(siteId) ?? null, outerId));
  }

  #beneath(siteId: string, { places = [] }: SheetRow): string {
    return places.reduce((parentId, name) => this.sites.findOrDraftIn(parentId, name).id, siteId);
  }

  /** The site that the row or the call names, or the row's place in it. */
  namedSiteId(row: SheetRow): string | undefined {
    const name = row.site ?? this.to.site;
    return name === undefined ? undefined : this.#beneath(this.sites.findOrDraft(name).id, row);
  }

  /** For what cannot do without a site: the named one, else the `usual` one, else the plant's only one. */
  siteIdFor(row: SheetRow, what: string, usual?: string): string | undefined {
    const [top, other] = this.someSites.filter(({ parentId }) => !row.places || parentId === null);
    const onlySiteId = top && !other && this.someSites.length < 20 ? this.#beneath(top.id, row) : undefined;
    const id = this.namedSiteId(row) ?? (row.places ? undefined : usual) ?? onlySiteId;
    if (id) return id;
    const tops = this.someSites.flatMap(({ name, parentId }) => (parentId ? [] : name));
    const known =
      tops.length > 0 ? `: ${listed(tops)}, ${this.parentIds.size > 0 ? "a path inside one, " : ""}or a new one` : "";
    if (!this.labels.site) throw refusalOf("WHICH_SITE", `${what} needs a site. Name one with \`site\`${known}`);
    this.refuse(
      row,
      "site",
      undefined,
      "WHICH_SITE",
      `is empty, and ${what} needs a site. Fill it in, or give \`site\``,
    );
    return undefined;
  }

  /** In a list of sites. A parent is named by its path, or by its name alone if one row has that. */
  parentOf(row: SheetRow): Entity {
    const text = row.parentName ?? "";
    const [parent, other] = (this.siteRows.get(fold(text)) ?? []).filter((each) => each !== row);
    if (!parent || other || !parent.parentName) return this.sites.findOrDraft(text);
    if (this.#placing.has(row) || this.#placing.size > MOST_SITE_LEVELS)
      throw refusalOf(
        "BAD_LEVEL",
        `the site of row ${row.row} lies in itself, or over ${MOST_SITE_LEVELS} deep. Mend its parent`,
      );
    this.#placing.add(row);
    const site = this.siteOf(parent);
    this.#placing.delete(row);
    return site;
  }

  /** The site that a row of a list of sites stands for, by its name and its parent. */
  siteOf(row: SheetRow): Entity {
    return this.sites.findOrDraftIn(row.parentName ? this.parentOf(row).id : null, row.name ?? "");
  }
}
