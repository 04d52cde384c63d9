import type { Repair, Replies } from "../../api/types";
import { type Field, MACHINE, PART, SITE } from "../../forms/fields";
import { emptyListOf, Filters, useFilters } from "../../forms/filters";
import { RepairRows } from "../../parts/repairs/log";
import { REPAIR_KIND } from "../../parts/repairs/logging";
import { amount, duration, money } from "../../text/format";
import { label, t } from "../../text/translate";
import { Totals } from "../../ui/layout";
import { Paged } from "../../ui/paged";
import { RepairsFrame } from "./frame";

const FILTERS: Field[] = [
  { name: "query" },
  MACHINE,
  SITE,
  { ...REPAIR_KIND, blank: t("All") },
  { ...PART, text: t("What failed"), isExtra: true },
  { name: "by", isExtra: true },
  { name: "since", control: "date", isExtra: true },
  { name: "until", control: "date", isExtra: true },
];

export type RepairTotals = Pick<Replies["list_interventions"], "totals">;

export function RepairLog() {
  const filters = useFilters(FILTERS);
  return (
    <RepairsFrame title={t("Repairs")}>
      <div className="card">
        <Filters fields={FILTERS} />
        <Paged<Repair, RepairTotals>
          tool="list_interventions"
          args={{ ...filters, limit: 20 }}
          empty={emptyListOf(filters)}
        >
          {({ items, totals }) => (
            <>
              <Totals
                of={[
                  [t("Repairs"), amount(totals.count)],
                  [t("Downtime"), duration(totals.downtimeMinutes)],
                  [t("Labour"), duration(totals.labourMinutes)],
                  [label("partsCost"), money(totals.partsCost)],
                  [label("otherCost"), money(totals.otherCost)],
                ]}
              />
              <RepairRows repairs={items} withMachine />
            </>
          )}
        </Paged>
      </div>
    </RepairsFrame>
  );
}
