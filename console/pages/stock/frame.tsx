import type { ReactNode } from "react";
import type { Brief } from "../../api/types";
import type { Field } from "../../forms/fields";
import { month } from "../../text/format";
import { label, t } from "../../text/translate";
import { PageFrame, RecordLink, type Tab, Tabs } from "../../ui/layout";

export function StockFrame({ title, actions, children }: { title: string; actions?: ReactNode; children: ReactNode }) {
  const tabs: Tab[] = [
    ["/stock", t("Levels"), "list_stock"],
    ["/stock/movements", t("Movements"), "list_movements"],
    ["/stock/count", t("Stock-take"), "adjust_stock"],
    ["/stock/orders", t("Orders"), "list_stock"],
  ];
  return (
    <PageFrame title={title} actions={actions}>
      <Tabs name={t("Stock")} of={tabs} />
      {children}
    </PageFrame>
  );
}

export const groupingBy = (options: string[]): Field => ({
  name: "groupBy",
  control: "choice",
  options,
  blank: t("Nothing"),
  isExtra: true,
});

/** A record, a month, or the rows that have none. */
export function GroupName({ group }: { group: Brief | string | null }) {
  if (group === null) return t("None");
  return typeof group === "string" ? month(group) : <RecordLink to={group} />;
}

export const groupHeader = (groupBy: unknown) => label(String(groupBy));
