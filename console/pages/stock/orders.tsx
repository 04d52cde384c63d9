import { PackageCheck } from "lucide-react";
import { Link, useParams } from "react-router";
import { queryOf, type Values } from "../../api/client";
import { usePages, useTool } from "../../api/reads";
import type { Brief, Entity, GroupOf, Level } from "../../api/types";
import { MOST_STEPS } from "../../api/writer";
import { SITE } from "../../forms/fields";
import { Filters, useFilters } from "../../forms/filters";
import { Export } from "../../parts/export";
import { keyOfLevel } from "../../parts/stock/levels";
import { MoveStock } from "../../parts/stock/moving";
import { amount, money, price } from "../../text/format";
import { label, t } from "../../text/translate";
import { Action } from "../../ui/dialog";
import { Card, Notes, PageFrame, placeName, RecordLink, Reference, Totals } from "../../ui/layout";
import { Paged, useAddress } from "../../ui/paged";
import { Empty, Loaded, LoadedPage, More } from "../../ui/states";
import { type Column, Table } from "../../ui/table";
import { StockFrame } from "./frame";
import type { StockTotals } from "./levels";
import { MarkOrdered, noteExport } from "./marking";

/** Stands for the supplier of the parts that have none. */
const NO_SUPPLIER = "none";

type Group = GroupOf<"list_stock">;

const usualSupplyOf = ({ constructeurs }: Level) =>
  constructeurs.find(({ role }) => role !== "maker") ?? constructeurs[0];

const PART: Column<Level> = {
  header: label("item"),
  cell: (level) => (
    <>
      <RecordLink to={level.item} />
      <Notes of={[placeName(level.site), level.bin]} />
    </>
  ),
};

function OnOrder({ filters }: { filters: Values }) {
  const receive = (level: Level) => (
    <Action tool="adjust_stock" text={t("Receive")} on={level.item.name} Icon={PackageCheck} look="quiet">
      <MoveStock
        level={level}
        move="receipt"
        initial={{ delta: level.onOrder, constructeurId: usualSupplyOf(level), unitPrice: usualSupplyOf(level)?.prix }}
      />
    </Action>
  );
  return (
    <Card title={label("onOrder")}>
      <Paged<Level>
        tool="list_stock"
        name="awaited"
        args={{ ...filters, onOrder: true, limit: 10 }}
        empty="Nothing is on order."
      >
        {({ items }) => (
          <Table<Level>
            rows={items}
            keyOf={keyOfLevel}
            columns={[
              PART,
              { header: label("constructeur"), cell: (level) => usualSupplyOf(level)?.name },
              { header: label("onOrder"), kind: "number", cell: ({ onOrder, item }) => amount(onOrder, item.unit) },
              { header: t("Actions"), kind: "actions", cell: receive },
            ]}
          />
        )}
      </Paged>
    </Card>
  );
}

function useSiteInAddress() {
  const [{ page, awaited, ...site }] = useAddress();
  return queryOf(site);
}

export function Orders() {
  const filters = useFilters([SITE]);
  const site = useSiteInAddress();
  const supplier = ({ group, email, phone }: Group) => (
    <>
      <Link to={`/stock/orders/${group?.id ?? NO_SUPPLIER}?${site}`}>{group?.name ?? t("No supplier")}</Link>
      <Notes of={[email, phone]} />
    </>
  );
  return (
    <StockFrame title={t("Orders")}>
      <Card title={t("To order")}>
        <Filters fields={[SITE]} />
        <Paged<Group, StockTotals>
          tool="list_stock"
          args={{ ...filters, toOrder: true, groupBy: "constructeur" }}
          empty="Nothing needs ordering."
        >
          {({ items, totals }) => (
            <>
              <Totals
                of={[
                  [t("Lines"), amount(totals.count)],
                  [t("Total"), money(totals.orderValue)],
                ]}
              />
              <Table<Group>
                rows={items}
                columns={[
                  { header: label("constructeur"), cell: supplier },
                  { header: t("Lines"), kind: "number", cell: ({ count }) => amount(count) },
                  { header: t("Total"), kind: "number", cell: ({ orderValue }) => money(orderValue) },
                ]}
              />
            </>
          )}
        </Paged>
      </Card>
      <OnOrder filters={filters} />
    </StockFrame>
  );
}

const LINES: Column<Level>[] = [
  PART,
  {
    header: label("supplierReference"),
    cell: (level) => usualSupplyOf(level)?.reference && <Reference>{usualSupplyOf(level)?.reference}</Reference>,
  },
  { header: t("In stock"), kind: "number", cell: ({ quantity, item }) => amount(quantity, item.unit) },
  { header: t("To order"), kind: "number", cell: ({ toOrder, item }) => <b>{amount(toOrder, item.unit)}</b> },
  { header: label("unitPrice"), kind: "number", cell: (level) => price(usualSupplyOf(level)?.prix ?? level.item.prix) },
  { header: t("Total"), kind: "number", cell: ({ orderValue }) => money(orderValue) || t("No price") },
];

function Order({ supplier }: { supplier: Brief & Partial<Pick<Entity, "email" | "phone">> }) {
  const filters = useFilters([SITE]);
  const whose = supplier.id === NO_SUPPLIER ? { noConstructeur: true } : { constructeurId: supplier.id };
  const order = { ...filters, ...whose, toOrder: true };
  const query = usePages<Level, StockTotals>("list_stock", order, MOST_STEPS);
  const title = t("Order: {0}", supplier.name);
  const back = <Link to={`/stock/orders?${useSiteInAddress()}`}>{t("Orders")}</Link>;
  return (
    <PageFrame title={title} above={back} below={[supplier.email, supplier.phone].filter(Boolean).join(" · ")}>
      <div className="card">
        <Filters fields={[SITE]} />
        <Loaded query={query}>
          {({ items, total, totals }) =>
            total === 0 ? (
              <Empty>{t("Nothing needs ordering.")}</Empty>
            ) : (
              <>
                <div className="split wraps">
                  <Totals
                    of={[
                      [t("Lines"), amount(total)],
                      [t("Total"), money(totals.orderValue)],
                    ]}
                  />
                  <div className="actions">
                    <Export
                      name={title}
                      path="export/order"
                      args={{ ...filters, constructeurId: supplier.id }}
                      tool="list_stock"
                      note="The file holds the whole order, with the supplier’s own references."
                      onRead={() => noteExport(order)}
                    />
                    <MarkOrdered order={order} lines={items} supplierName={supplier.name} />
                  </div>
                </div>
                <Table rows={items} keyOf={keyOfLevel} columns={LINES} />
                <More shown={items.length} total={total} />
              </>
            )
          }
        </Loaded>
      </div>
    </PageFrame>
  );
}

export function OrderPage() {
  const { id = "" } = useParams();
  const supplier = useTool<Entity>("get_constructeur", { constructeurId: id }, { enabled: id !== NO_SUPPLIER });
  if (id === NO_SUPPLIER) return <Order supplier={{ id, name: t("No supplier") }} />;
  return <LoadedPage query={supplier}>{(found) => <Order supplier={found} />}</LoadedPage>;
}
