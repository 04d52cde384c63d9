import { useQuery } from "@tanstack/react-query";
import { Printer } from "lucide-react";
import type { Values } from "../../api/client";
import { KINDS, kindOf } from "../../api/kinds";
import { readPages, readTool } from "../../api/reads";
import { useSession } from "../../api/session";
import type { Level } from "../../api/types";
import { type Field, SITE } from "../../forms/fields";
import { Filters, useFilters } from "../../forms/filters";
import { label, t } from "../../text/translate";
import { PageFrame } from "../../ui/layout";
import { useAddress } from "../../ui/paged";
import { Empty, Loaded, Notice } from "../../ui/states";
import { BIN } from "../stock/levels";
import { binLabels, type Label, type Labelled, levelLabel, recordLabel } from "./contents";
import { SHEETS, Sheets } from "./sheet";

/** Twenty sheets. */
const MOST_LABELS = 480;
/** Bins are found through their levels, of which one holds many. */
const MOST_LEVELS = 5000;

const SUBJECTS = {
  machines: [SITE, { name: "name" }],
  stocked: [SITE, BIN, { name: "query" }],
  bins: [SITE, BIN],
  pieces: [{ name: "name" }, { name: "reference" }],
};
type Subject = keyof typeof SUBJECTS;

const USUAL = { of: "machines", sheet: "a4" };
const SUBJECT: Field = {
  name: "of",
  text: t("Labels for"),
  control: "choice",
  options: Object.keys(SUBJECTS),
  labelOf: (of) => label(`labels:${of}`),
  required: true,
};
const LAYOUT: Field[] = [
  {
    name: "sheet",
    text: t("Sheet of labels"),
    control: "choice",
    options: Object.keys(SHEETS),
    labelOf: (sheet) => label(`sheet:${sheet}`),
    required: true,
  },
  { name: "skipped", text: t("Labels already used"), control: "number" },
];

async function readLabels(of: Subject, filters: Values, id?: string): Promise<{ labels: Label[]; isCut: boolean }> {
  const kind = id && kindOf(id);
  if (kind)
    return {
      labels: [recordLabel(await readTool<Labelled>(`get_${kind}`, { [KINDS[kind].idArgument]: id }))],
      isCut: false,
    };
  if (of === "machines" || of === "pieces") {
    const { items, total } = await readPages<Labelled>(`list_${of}`, filters, MOST_LABELS);
    return { labels: items.map(recordLabel), isCut: total > items.length };
  }
  const { items, total } = await readPages<Level>(
    "list_stock",
    { ...filters, byBin: true },
    of === "bins" ? MOST_LEVELS : MOST_LABELS,
  );
  const labels = of === "bins" ? binLabels(items) : items.map(levelLabel);
  return { labels: labels.slice(0, MOST_LABELS), isCut: total > items.length || labels.length > MOST_LABELS };
}

const isOnlyThisComputer = ({ hostname }: URL) =>
  ["localhost", "[::1]"].includes(hostname) || hostname.startsWith("127.");

export function Labels() {
  const [{ id, of: asked = "", sheet: paper = "", skipped }] = useAddress();
  const of = (Object.hasOwn(SUBJECTS, asked) ? asked : USUAL.of) as Subject;
  const sheet = Object.hasOwn(SHEETS, paper) ? paper : USUAL.sheet;
  const filters = useFilters(SUBJECTS[of]);
  const query = useQuery({ queryKey: ["read", "labels", of, filters, id], queryFn: () => readLabels(of, filters, id) });
  const { publicUrl } = useSession();
  const address = new URL(publicUrl ? `${publicUrl.replace(/\/$/, "")}/` : location.pathname, location.href);
  const print = (
    <button type="button" className="primary" disabled={!query.data?.labels.length} onClick={() => window.print()}>
      <Printer /> {t("Print")}
    </button>
  );
  return (
    <PageFrame
      title={t("Labels")}
      below={t("A phone’s camera opens the machine, the part or the bin. Print at 100%, with no margins.")}
      actions={print}
    >
      <div className="card">
        <Filters fields={id ? LAYOUT : [SUBJECT, ...SUBJECTS[of], ...LAYOUT]} defaults={USUAL} />
        {isOnlyThisComputer(address) && (
          <Notice tone="warn">
            {t(
              "These labels lead to {0}, which only this computer can open. Before you print, open the console at the address that phones use.",
              address.host,
            )}
          </Notice>
        )}
        {query.isLoading && <small>{t("Gathering the labels. A filter makes it quicker.")}</small>}
        {query.data?.isCut && (
          <Notice tone="warn">
            {t("These are the first {0}. Narrow the filters to print the rest.", query.data.labels.length)}
          </Notice>
        )}
      </div>
      <Loaded query={query}>
        {({ labels }) =>
          labels.length === 0 ? (
            <Empty>{t("Nothing matches these filters.")}</Empty>
          ) : (
            <Sheets
              labels={labels}
              sheet={sheet}
              skipped={Math.max(0, Math.trunc(Number(skipped)) || 0)}
              consoleUrl={address.href}
            />
          )
        }
      </Loaded>
    </PageFrame>
  );
}
