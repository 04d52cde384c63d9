import type { ReactNode } from "react";
import { LogRepair } from "../../parts/repairs/logging";
import { t } from "../../text/translate";
import { PageFrame, type Tab, Tabs } from "../../ui/layout";

export function RepairsFrame({ title, children }: { title: string; children: ReactNode }) {
  const tabs: Tab[] = [
    ["/repairs", t("Log"), "list_interventions"],
    ["/repairs/due", t("Due"), "list_due"],
    ["/repairs/charts", t("Charts"), "list_interventions"],
  ];
  return (
    <PageFrame title={title} actions={<LogRepair look="primary" />}>
      <Tabs name={t("Repairs")} of={tabs} />
      {children}
    </PageFrame>
  );
}
