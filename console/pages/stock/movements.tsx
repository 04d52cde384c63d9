import type { GroupOf, Movement, Replies } from "../../api/types";
import { type Field, MACHINE, PART, SITE, SUPPLIER } from "../../forms/fields";
import { emptyListOf, Filters, useFilters } from "../../forms/filters";
import { Export, FILTERED_LIST } from "../../parts/export";
import { MovementTable } from "../../parts/stock/movements";
import { amount, money } from "../../text/format";
import { label, t } from "../../text/translate";
import { Totals } from "../../ui/layout";
import { Paged } from "../../ui/paged";
import { Table } from "../../ui/table";
import { GroupName, groupHeader, groupingBy, StockFrame } from "./frame";

const KINDS = ["withdrawal", "receipt", "return", "transfer", "count", "opening", "reversal"];

const FILTERS: Field[] = [
  PART,
  SITE,
  MACHINE,
  { name: "kind", control: "choice", options: KINDS, labelOf: (kind) => label(`kind:${kind}`), blank: t("All") },
  { ...SUPPLIER, isExtra: true },
  { name: "since", control: "date", isExtra: true },
  { name: "until", control: "date", isExtra: true },
  groupingBy(["item", "machine", "site", "constructeur", "month"]),
];

type Group = GroupOf<"list_movements">;
type Sums = Pick<Replies["list_movements"], "totals">;

const Figures = ({ totals: { count, value, unpriced } }: Sums) => (
  <Totals
    of={[
      [t("Movements"), amount(count)],
      [t("Value in, less value out"), money(value)],
      unpriced !== undefined && [t("Left out, with no price"), amount(unpriced)],
    ]}
  />
);

export function Movements() {
  const { groupBy, ...filters } = useFilters(FILTERS);
  const list = { tool: "list_movements", args: { ...filters, groupBy }, empty: emptyListOf(filters) } as const;
  const download = (
    <Export name={t("Movements")} path="export/movements" args={filters} tool="list_movements" note={FILTERED_LIST} />
  );
  return (
    <StockFrame title={t("Movements")} actions={download}>
      <div className="card">
        <Filters fields={FILTERS} />
        {groupBy ? (
          <Paged<Group, Sums> {...list}>
            {({ items, totals }) => (
              <>
                <Figures totals={totals} />
                <Table<Group>
                  rows={items}
                  columns={[
                    { header: groupHeader(groupBy), cell: ({ group }) => <GroupName group={group} /> },
                    { header: t("Movements"), kind: "number", cell: ({ count }) => amount(count) },
                    { header: label("value"), kind: "number", cell: ({ value }) => money(value) },
                  ]}
                />
              </>
            )}
          </Paged>
        ) : (
          <Paged<Movement, Sums> {...list}>
            {({ items, totals }) => (
              <>
                <Figures totals={totals} />
                <MovementTable movements={items} />
              </>
            )}
          </Paged>
        )}
      </div>
    </StockFrame>
  );
}
