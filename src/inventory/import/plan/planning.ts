import { invalid } from "../../../core/errors.js";
import { listed } from "../../../core/lists.js";
import { clip } from "../../../core/text.js";
import type { Entity } from "../../../store/inventory-tables.js";
import type { UnitOfWork } from "../../kernel/unit-of-work.js";
import type { SheetField, Subject } from "../../sheets/fields.js";
import type { Problem, ProblemCode } from "../../sheets/problems.js";
import { problemAt } from "../../sheets/problems.js";
import type { SheetRow } from "../../sheets/rows.js";
import type { ParsedSheet } from "../parse/sheet.js";
import { Names } from "./names.js";

export interface Destination {
  as: Subject;
  machine?: string;
  site?: string;
}

/** What the steps of planning an import share. They write nothing, and note what is wrong with each row. */
export class Planning {
  readonly errors: Problem[] = [];
  readonly warnings: string[] = [];
  /** The rows that name a record by what one that was merged into it was called. */
  readonly formerRows = new Set<SheetRow>();

  private constructor(
    readonly work: UnitOfWork,
    readonly to: Destination,
    readonly labels: ParsedSheet["labels"],
    readonly sites: Names,
    readonly someSites: Entity[],
  ) {}

  static async start(work: UnitOfWork, to: Destination, { labels }: ParsedSheet, rows: SheetRow[]): Promise<Planning> {
    const sites = await Names.of(work, "site", [to.site, ...rows.map(({ site }) => site)]);
    const someSites = await work.from("entities").where("kind", "=", "site").orderBy("nameKey").limit(20).execute();
    return new Planning(work, to, labels, sites, someSites);
  }

  refuse(
    { row }: SheetRow,
    field: SheetField,
    value: string | undefined,
    message: string,
    code: ProblemCode = "BAD_CELL",
  ): void {
    this.errors.push(
      problemAt({ row, column: this.labels[field] ?? field, value: value ? clip(value) : null }, code, message),
    );
  }

  /** The site that the row or the call names. */
  namedSiteId(row: SheetRow): string | undefined {
    const name = row.site ?? this.to.site;
    return name === undefined ? undefined : this.sites.findOrDraft(name).id;
  }

  /** For what cannot do without a site: the named one, else the `usual` one, else the plant's only one. */
  siteIdFor(row: SheetRow, what: string, usual?: string): string | undefined {
    const onlySite = this.someSites.length === 1 ? this.someSites[0] : undefined;
    const id = this.namedSiteId(row) ?? usual ?? onlySite?.id;
    if (id) return id;
    const known = this.someSites.length > 0 ? `: ${listed(this.someSites.map(({ name }) => name))}, or a new one` : "";
    if (!this.labels.site) throw invalid(`${what} needs a site. Name one with --site${known}`);
    this.refuse(row, "site", undefined, `is empty, and ${what} needs a site. Fill it in, or give --site`);
    return undefined;
  }
}
