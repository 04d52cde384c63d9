import { Plus } from "lucide-react";
import type { GroupOf, Level, Replies } from "../../api/types";
import { type Field, MACHINE, SITE, SUPPLIER } from "../../forms/fields";
import { emptyListOf, Filters, useFilters } from "../../forms/filters";
import { Export, FILTERED_LIST } from "../../parts/export";
import { LevelTable } from "../../parts/stock/levels";
import { MoveStock } from "../../parts/stock/moving";
import { amount, money } from "../../text/format";
import { label, t } from "../../text/translate";
import { Action } from "../../ui/dialog";
import { Totals } from "../../ui/layout";
import { Paged } from "../../ui/paged";
import { Notice } from "../../ui/states";
import { Table } from "../../ui/table";
import { GroupName, groupHeader, groupingBy, StockFrame } from "./frame";

export const BIN: Field = { name: "bin", text: t("Bin, or its start") };

const FILTERS: Field[] = [
  { name: "query" },
  SITE,
  BIN,
  { name: "belowMinimum", control: "check" },
  { ...SUPPLIER, text: t("Usual supplier"), isExtra: true },
  { ...MACHINE, text: t("Fitted to"), isExtra: true },
  { name: "idleSince", control: "date", isExtra: true },
  { name: "asOf", control: "date", isExtra: true },
  groupingBy(["site", "constructeur", "modelType"]),
  { name: "onOrder", text: t("Only on order"), control: "check", isExtra: true },
];

type Group = GroupOf<"list_stock">;
export type StockTotals = Pick<Replies["list_stock"], "totals">;

const Sums = ({ totals: { count, value, unpriced } }: StockTotals) => (
  <Totals
    of={[
      [t("Levels"), amount(count)],
      [label("value"), money(value)],
      unpriced > 0 && [t("Left out, with no price"), amount(unpriced)],
    ]}
  />
);

export function StockLevels() {
  const { groupBy, ...filters } = useFilters(FILTERS);
  const list = { tool: "list_stock", args: { ...filters, groupBy }, empty: emptyListOf(filters) } as const;
  const actions = (
    <>
      <Export name={t("Stock")} path="export/stock" args={filters} tool="list_stock" note={FILTERED_LIST} />
      <Action tool="adjust_stock" text={t("Record stock")} Icon={Plus} look="primary">
        <MoveStock />
      </Action>
    </>
  );
  return (
    <StockFrame title={t("Stock")} actions={actions}>
      <div className="card">
        <Filters fields={FILTERS} />
        {Boolean(filters.asOf) && <Notice>{t("These are the quantities of that day, at today’s prices.")}</Notice>}
        {groupBy ? (
          <Paged<Group, StockTotals> {...list}>
            {({ items, totals }) => (
              <>
                <Sums totals={totals} />
                <Table<Group>
                  rows={items}
                  columns={[
                    { header: groupHeader(groupBy), cell: ({ group }) => <GroupName group={group} /> },
                    { header: t("Levels"), kind: "number", cell: ({ count }) => amount(count) },
                    { header: label("value"), kind: "number", cell: ({ value }) => money(value) },
                  ]}
                />
              </>
            )}
          </Paged>
        ) : (
          <Paged<Level, StockTotals> {...list}>
            {({ items, totals }) => (
              <>
                <Sums totals={totals} />
                <LevelTable levels={items} isPast={Boolean(filters.asOf)} />
              </>
            )}
          </Paged>
        )}
      </div>
    </StockFrame>
  );
}
