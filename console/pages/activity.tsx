import { Undo2 } from "lucide-react";
import { useState } from "react";
import { kinds } from "../api/kinds";
import type { Field } from "../forms/fields";
import { Filters } from "../forms/filters";
import { Changes } from "../parts/changes";
import { Undo } from "../parts/undo";
import { dayEdge } from "../text/format";
import { t } from "../text/translate";
import { Action } from "../ui/dialog";
import { PageFrame } from "../ui/layout";
import { useAddress } from "../ui/paged";

const FILTERS: Field[] = [
  { name: "actor" },
  { name: "entityType", control: "choice", options: kinds, blank: t("All") },
  { name: "since", control: "date" },
  { name: "until", control: "date" },
];

export function Activity() {
  const [{ actor, entityType, since, until }] = useAddress();
  const [chosen, choose] = useState<string[]>([]);
  const args = { actor, entityType, since: dayEdge(since, "00:00:00"), until: dayEdge(until, "23:59:59.999") };
  return (
    <PageFrame title={t("Activity")} below={t("Who or which agent changed what, newest first.")}>
      <div className="card">
        <Filters fields={FILTERS} />
        <Changes tool="get_activity_log" args={args} selection={{ chosen, choose }} />
      </div>
      {chosen.length > 0 && (
        <div className="selection">
          <span>{t("Selected: {0}", chosen.length)}</span>
          <button type="button" onClick={() => choose([])}>
            {t("Clear")}
          </button>
          <Action text={t("Undo the selection")} Icon={Undo2} look="primary">
            <Undo changeIds={chosen} after={() => choose([])} />
          </Action>
        </div>
      )}
    </PageFrame>
  );
}
