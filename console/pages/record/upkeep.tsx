// The cards of a record's page that are about its stock and its repairs.
import { Plus } from "lucide-react";
import { Link } from "react-router";
import { queryOf } from "../../api/client";
import { IfAllowed } from "../../api/session";
import type { Entity, Level, Repair } from "../../api/types";
import { filterOn } from "../../forms/filters";
import { RepairRows } from "../../parts/repairs/log";
import { LogRepair } from "../../parts/repairs/logging";
import { SymptomBox } from "../../parts/repairs/symptom-box";
import { LevelTable } from "../../parts/stock/levels";
import { MoveStock } from "../../parts/stock/moving";
import { t } from "../../text/translate";
import { Action } from "../../ui/dialog";
import { Card } from "../../ui/layout";
import { Paged } from "../../ui/paged";

export function StockCard({ record, of }: { record: Entity; of: "item" | "site" }) {
  const actions = (
    <>
      <IfAllowed tool="list_movements">
        <Link to={`/stock/movements?${queryOf(filterOn(`${of}Id`, record))}`}>{t("Movements")}</Link>
      </IfAllowed>
      <Action tool="adjust_stock" text={t("Record stock")} Icon={Plus} look="quiet">
        {of === "item" ? <MoveStock part={record} /> : <MoveStock initial={{ siteId: record }} />}
      </Action>
    </>
  );
  return (
    <IfAllowed tool="list_stock">
      <Card title={t("Stock")} actions={actions}>
        <Paged<Level>
          tool="list_stock"
          name="stock"
          args={{ [`${of}Id`]: record.id, limit: 10 }}
          empty="No stock to show."
        >
          {({ items }) => <LevelTable levels={items} of={of} />}
        </Paged>
      </Card>
    </IfAllowed>
  );
}

export function RepairsCard({ machine }: { machine: Entity }) {
  const actions = (
    <>
      <Link to={`/repairs/charts?${queryOf(filterOn("machineId", machine))}`}>{t("Charts")}</Link>
      <LogRepair machine={machine} look="quiet" />
    </>
  );
  return (
    <IfAllowed tool="list_interventions">
      <Card title={t("Repairs")} actions={actions}>
        <Paged<Repair>
          tool="list_interventions"
          name="repairs"
          args={{ machineId: machine.id, limit: 5 }}
          empty="No repair is logged."
        >
          {({ items }) => <RepairRows repairs={items} />}
        </Paged>
      </Card>
    </IfAllowed>
  );
}

export const TroubleshootCard = ({ machine }: { machine: Entity }) => (
  <IfAllowed tool="troubleshoot">
    <Card title={t("Troubleshoot")}>
      <SymptomBox machine={machine} />
    </Card>
  </IfAllowed>
);
