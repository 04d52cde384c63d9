import { useTool } from "../../api/reads";
import type { Replies } from "../../api/types";
import { type Field, MACHINE, SITE } from "../../forms/fields";
import { Filters, useFilters } from "../../forms/filters";
import { DueRows } from "../../parts/repairs/due";
import { amount } from "../../text/format";
import { t } from "../../text/translate";
import { Badge, Card, Notes, RecordLink, Rows } from "../../ui/layout";
import { Pages, usePage } from "../../ui/paged";
import { More } from "../../ui/states";
import { RepairsFrame } from "./frame";

const USUAL = { withinDays: "30" };

const FILTERS: Field[] = [
  SITE,
  MACHINE,
  {
    name: "withinDays",
    control: "choice",
    options: ["0", "7", "30", "90", "365"],
    labelOf: (days) => (days === "0" ? t("Today") : t("{0} days", days)),
    required: true,
  },
];

export function DueRoutines() {
  const query = useTool<Replies["list_due"]>("list_due", { ...USUAL, ...useFilters(FILTERS), page: usePage() });
  const { shortInAll = [], shortInAllTotal } = query.data ?? {};
  return (
    <RepairsFrame title={t("What is due")}>
      <div className="card">
        <Filters fields={FILTERS} defaults={USUAL} />
        <Pages query={query} empty="Nothing is due.">
          {({ items }) => <DueRows routines={items} withMachine />}
        </Pages>
      </div>
      {shortInAll.length > 0 && (
        <Card title={t("What the stores lack to do it all")}>
          <Rows of={shortInAll}>
            {(part) => (
              <div className="split">
                <div>
                  <RecordLink to={part} />
                  <Notes of={[part.site, t("In stock: {0}", amount(part.inStock, part.unit)), part.supplier]} />
                </div>
                <Badge tone="warn">{t("Lacks {0}", amount(part.missing, part.unit))}</Badge>
              </div>
            )}
          </Rows>
          <More shown={shortInAll.length} total={shortInAllTotal} />
        </Card>
      )}
    </RepairsFrame>
  );
}
