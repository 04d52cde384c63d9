// What a label says, and where it leads. It holds ids, which outlive a rename and follow a merge.
import { queryOf } from "../../api/client";
import type { Brief, Level } from "../../api/types";
import { placeName } from "../../ui/layout";

export interface Label {
  path: string;
  title: string;
  lines: (string | null | undefined)[];
}

export type Labelled = Brief & { site?: Brief | null };

export const binsOf = ({ bin }: Pick<Level, "bin">) => (bin ?? "").split(",").flatMap((one) => one.trim() || []);

export const recordLabel = ({ id, name, reference, site }: Labelled): Label => ({
  path: `scan/${id}`,
  title: name,
  lines: [reference, site && placeName(site)],
});

export const levelLabel = ({ item, site, bin }: Level): Label => ({
  path: `scan/${item.id}?${queryOf({ site: site.id })}`,
  title: item.name,
  lines: [item.reference, [bin, site.name].filter(Boolean).join(" · ")],
});

/** A bin is only a text, so its label also names one of its parts, by which it is found again under a new name. */
export function binLabels(levels: Level[]): Label[] {
  const labels = new Map<string, Label>();
  for (const { item, site, ...level } of levels) {
    for (const bin of binsOf(level)) {
      const key = `${site.id} ${bin.toLowerCase()}`;
      const path = `scan/${site.id}?${queryOf({ bin, part: item.id })}`;
      if (!labels.has(key)) labels.set(key, { path, title: bin, lines: [placeName(site)] });
    }
  }
  return [...labels.values()];
}
