import type { Values } from "../../api/client";
import { useTool } from "../../api/reads";
import type { GroupOf, Page } from "../../api/types";
import { type Field, MACHINE, SITE } from "../../forms/fields";
import { Filters, useFilters } from "../../forms/filters";
import { amount, duration, money, month } from "../../text/format";
import { label, type Phrase, t } from "../../text/translate";
import { BarChart, ColumnChart } from "../../ui/charts";
import { Card, Notes, RecordLink, Totals } from "../../ui/layout";
import { Empty, Loaded } from "../../ui/states";
import { RepairsFrame } from "./frame";
import type { RepairTotals } from "./log";

const PERIODS = ["3", "6", "12", "24", "60"];
const USUAL_MONTHS = "12";
const MACHINES_RANKED = 10;

const FILTERS: Field[] = [
  { name: "period", control: "choice", options: PERIODS, labelOf: (months) => t("{0} months", months), required: true },
  SITE,
  MACHINE,
];

type Group = GroupOf<"list_interventions">;

interface Measure {
  name: string;
  sum: "downtimeMinutes" | "count" | "partsCost";
  format(value: number | string): string;
  filters?: Values;
  note?: Phrase;
}

const MEASURES: Measure[] = [
  { name: t("Downtime"), sum: "downtimeMinutes", format: (minutes) => duration(Number(minutes)) },
  { name: t("Breakdowns"), sum: "count", format: amount, filters: { kind: "breakdown" } },
  {
    name: label("partsCost"),
    sum: "partsCost",
    format: (cost) => money(String(cost)),
    note: "The parts of logged repairs. What was only taken from the store is under Movements.",
  },
];

/** Up to this one, as the server names them: in UTC. */
function lastMonths(count: number): string[] {
  const now = new Date();
  const first = (back: number) => new Date(Date.UTC(now.getUTCFullYear(), now.getUTCMonth() - back));
  return Array.from({ length: count }, (_, place) =>
    first(count - 1 - place)
      .toISOString()
      .slice(0, 7),
  );
}

function ByMonth({ measure, args, months }: { measure: Measure; args: Values; months: string[] }) {
  const { name, sum, format, note } = measure;
  const title = t("{0} by month", name);
  const query = useTool<Page<Group> & RepairTotals>("list_interventions", { ...args, groupBy: "month", limit: 100 });
  return (
    <Card title={title}>
      <Loaded query={query}>
        {({ items, totals }) => {
          const bars = months.map((key) => {
            const value = items.find(({ group }) => group === key)?.[sum] ?? 0;
            return { name: month(key), value: Number(value), figure: format(value) };
          });
          const stacks = bars.map((bar) => ({
            name: bar.name,
            title: t("{0}: {1}", bar.name, bar.figure),
            parts: [{ tone: "success", value: bar.value }],
          }));
          return (
            <>
              <Totals of={[[t("Total"), format(totals[sum])]]} />
              <ColumnChart name={title} stacks={stacks} format={format} />
              {note && <small>{t(note)}</small>}
              <details>
                <summary>{t("Each month’s figure")}</summary>
                <BarChart bars={bars} />
              </details>
            </>
          );
        }}
      </Loaded>
    </Card>
  );
}

function ByMachine({ measure: { name, sum, format }, args }: { measure: Measure; args: Values }) {
  const query = useTool<Page<Group>>("list_interventions", {
    ...args,
    groupBy: "machine",
    rankBy: sum,
    limit: MACHINES_RANKED,
  });
  function barsOf({ group, meanDaysBetweenBreakdowns: mean, [sum]: value }: Group) {
    if (typeof group !== "object" || !group || Number(value) === 0) return [];
    const machine = (
      <>
        <RecordLink to={group} />
        <Notes
          of={[
            "site" in group && group.site,
            sum === "count" && mean != null && t("One every {0} days", mean < 10 ? mean : Math.round(mean)),
          ]}
        />
      </>
    );
    return [{ name: machine, value: Number(value), figure: format(value) }];
  }
  return (
    <Card title={t("{0} by machine", name)}>
      <Loaded query={query}>
        {({ items, total }) => {
          const bars = items.flatMap(barsOf);
          if (bars.length === 0) return <Empty>{t("None in this period.")}</Empty>;
          return (
            <>
              <BarChart bars={bars} />
              {total > bars.length && bars.length === MACHINES_RANKED && (
                <small>{t("The first {0} of {1} machines.", bars.length, total)}</small>
              )}
            </>
          );
        }}
      </Loaded>
    </Card>
  );
}

export function Charts() {
  const { period: asked, ...filters } = useFilters(FILTERS);
  const period = PERIODS.find((known) => known === asked) ?? USUAL_MONTHS;
  const months = lastMonths(Number(period));
  return (
    <RepairsFrame title={t("Charts")}>
      <div className="card">
        <Filters fields={FILTERS} defaults={{ period }} />
        <small>{t("Months begin at midnight UTC: a job near midnight may count in the month beside its own.")}</small>
      </div>
      {MEASURES.map((measure) => {
        const args = { ...filters, ...measure.filters, since: `${months[0]}-01` };
        return (
          <div key={measure.sum} className="columns even">
            <ByMonth measure={measure} args={args} months={months} />
            <ByMachine measure={measure} args={args} />
          </div>
        );
      })}
    </RepairsFrame>
  );
}
