import { Undo2 } from "lucide-react";
import { useState } from "react";
import type { ListedToken } from "../../../src/access/tokens";
import type { Values } from "../../api/client";
import type { Field } from "../../forms/fields";
import { Inputs } from "../../forms/inputs";
import { Undo } from "../../parts/undo";
import { moment } from "../../text/format";
import { t } from "../../text/translate";
import { Action } from "../../ui/dialog";

const HOUR_MS = 3_600_000;
const HOURS: Record<string, number> = { "1h": 1, "24h": 24, "7d": 168 };

const PERIOD: Field = {
  name: "period",
  control: "choice",
  options: [...Object.keys(HOURS), "sinceCreated", "sinceMoment"],
  required: true,
};
const MOMENT: Field = { name: "moment", control: "datetime-local", required: true };

function startOf({ period, moment: typed }: Values, createdAt: string, openedAt: number): string | undefined {
  if (period === "sinceCreated") return createdAt;
  const hours = HOURS[String(period)];
  const start = new Date(hours ? openedAt - hours * HOUR_MS : String(typed));
  return Number.isNaN(start.getTime()) ? undefined : start.toISOString();
}

function UndoSince({ id, createdAt, status }: ListedToken) {
  // Fixed, so that the undo starts where its dry run did.
  const [openedAt] = useState(Date.now);
  const [values, setValues] = useState<Values>({ period: "1h" });
  const since = startOf(values, createdAt, openedAt);
  return (
    <Undo by={{ actor: id, since }}>
      <Inputs
        fields={values.period === "sinceMoment" ? [PERIOD, MOMENT] : [PERIOD]}
        values={values}
        onChange={setValues}
      />
      <p className="muted">
        {since && t("All that it did since {0}, and that still stands.", moment(since))}{" "}
        {status === "active" && t("It can still write: to stop it, revoke it or freeze the agents first.")}
      </p>
    </Undo>
  );
}

export const UndoAgent = (token: ListedToken) => (
  <Action tool="undo_change" text={t("Undo its changes")} on={token.name} Icon={Undo2} look="icon">
    <UndoSince {...token} />
  </Action>
);
