import { Download } from "lucide-react";
import type { MouseEvent } from "react";
import { Link } from "react-router";
import type { countCalls } from "../../../src/gate/audit";
import type { AuditEntry } from "../../../src/store/tables";
import { apiAddress, queryOf, type Values } from "../../api/client";
import { useAdmin } from "../../api/reads";
import { useSession } from "../../api/session";
import type { Brief } from "../../api/types";
import type { Field } from "../../forms/fields";
import { Filters } from "../../forms/filters";
import { amount, moment } from "../../text/format";
import { label, locale, t } from "../../text/translate";
import { ColumnChart } from "../../ui/charts";
import { Badge, Card, PageFrame, Reference } from "../../ui/layout";
import { showStartOf, useAddress } from "../../ui/paged";
import { Empty, Loaded } from "../../ui/states";
import { type Column, Table } from "../../ui/table";

const STATUSES = ["success", "refused", "error"] as const;
type Status = (typeof STATUSES)[number];

const HOUR_MS = 3_600_000;
const SHOWN = 100;
const PERIODS: Record<string, { bars: number; hours: number }> = {
  "24h": { bars: 24, hours: 1 },
  "7d": { bars: 28, hours: 6 },
  "30d": { bars: 30, hours: 24 },
};

/** A token and a person may have one name, so a caller is chosen by its id. */
function useFields(chosen?: string): Field[] {
  const tools = useSession().tools.map(({ name }) => name);
  const profiles = useAdmin<{ items: Brief[] }>("profiles").data?.items ?? [];
  const tokens = useAdmin<{ items: (Brief & { kind: string })[] }>("tokens").data?.items ?? [];
  const callers = new Map([
    ...profiles.map(({ id, name }) => [id, `${name} · ${label("person")}`] as const),
    ...tokens.map(({ id, name, kind }) => [id, `${name} · ${label(kind)}`] as const),
    ["operator", label("operator")],
  ]);
  const options = [...new Set([...callers.keys(), ...(chosen ? [chosen] : [])])];
  return [
    { name: "period", control: "choice", options: Object.keys(PERIODS), required: true },
    { name: "status", control: "choice", options: [...STATUSES], blank: t("All") },
    { name: "tool", options: tools.sort() },
    { name: "caller", control: "choice", options, labelOf: (id) => callers.get(id) ?? id, blank: t("All") },
    { name: "withConsole", control: "check" },
  ];
}

type Count = Awaited<ReturnType<typeof countCalls>>[number];

const sum = (counts: Count[], status?: Status) =>
  counts.reduce((total, each) => total + ((status ?? each.status) === each.status ? each.count : 0), 0);

function Chart({ counts, starts, width }: { counts: Count[]; starts: number[]; width: number }) {
  const tally = (some: Count[]) => STATUSES.map((status) => t("{0}: {1}", label(status), sum(some, status)));
  const tick = new Intl.DateTimeFormat(
    locale,
    width === HOUR_MS ? { timeStyle: "short" } : { day: "numeric", month: "short" },
  );
  const stacks = starts.map((start) => {
    const within = counts.filter(({ hour }) => Date.parse(hour) >= start && Date.parse(hour) < start + width);
    return {
      name: tick.format(start),
      title: [moment(new Date(start).toISOString()), ...tally(within)].join("\n"),
      parts: STATUSES.map((status) => ({ tone: status, value: sum(within, status) })),
    };
  });
  return (
    <figure>
      <figcaption className="inline">
        {tally(counts).map((text, index) => (
          <span key={text} className={`key ${STATUSES[index]}`}>
            {text}
          </span>
        ))}
      </figcaption>
      <ColumnChart name={t("Calls over time")} stacks={stacks} format={amount} />
    </figure>
  );
}

type Entry = AuditEntry;

const TONES = { success: "good", refused: "warn", error: "bad" } as const;

function Result({ status, errorCode }: Entry) {
  if (errorCode === "APPROVAL_REQUIRED") return <Badge tone="accent">{t("Held for approval")}</Badge>;
  if (errorCode === "FROZEN") return <Badge tone="warn">{t("Stopped by the freeze")}</Badge>;
  return (
    <>
      <Badge tone={TONES[status]}>{label(status)}</Badge>
      <Reference>{errorCode}</Reference>
    </>
  );
}

function Target({ target, toolName, errorCode }: Entry) {
  const isProposal = target && (errorCode === "APPROVAL_REQUIRED" || toolName.startsWith("proposal:"));
  return isProposal ? (
    <Link to={`/proposals/${target}`} className="reference">
      {target}
    </Link>
  ) : (
    <Reference>{target}</Reference>
  );
}

const COLUMNS: Column<Entry>[] = [
  { header: t("When"), cell: ({ timestamp }) => moment(timestamp) },
  { header: label("actor"), cell: ({ callerName }) => <span className="breakable">{callerName}</span> },
  { header: label("tool"), cell: ({ toolName }) => <Reference>{toolName}</Reference> },
  { header: label("target"), cell: (entry) => <Target {...entry} /> },
  { header: label("status"), cell: (entry) => <Result {...entry} /> },
  { header: t("Duration"), kind: "number", cell: ({ durationMs }) => amount(Math.ceil(durationMs), "ms") },
];

function Calls({ args }: { args: Values }) {
  const [{ after }, change] = useAddress();
  const turnTo = (place: unknown) => (click: MouseEvent) => {
    showStartOf(click.currentTarget);
    change({ after: place }, false);
  };
  return (
    <Card title={t("Calls")}>
      <Loaded query={useAdmin<{ items: Entry[]; next?: string }>("audit", { ...args, after, limit: SHOWN })}>
        {({ items, next }) => (
          <>
            {items.length === 0 ? (
              <Empty>{t("Nothing matches these filters.")}</Empty>
            ) : (
              <Table rows={items} columns={COLUMNS} />
            )}
            <div className="pager">
              {after && (
                <button type="button" onClick={turnTo(null)}>
                  {t("First page")}
                </button>
              )}
              {next && (
                <button type="button" onClick={turnTo(next)}>
                  {t("Next page")}
                </button>
              )}
            </div>
          </>
        )}
      </Loaded>
    </Card>
  );
}

export function Audit() {
  const [{ period = "24h", status, tool, caller, withConsole }] = useAddress();
  const fields = useFields(caller);
  const { bars, hours } = PERIODS[period] ?? { bars: 24, hours: 1 };
  const width = hours * HOUR_MS;
  const first = Math.ceil(Date.now() / HOUR_MS) * HOUR_MS - bars * width;
  const starts = Array.from({ length: bars }, (_, index) => first + index * width);
  const args = { since: new Date(first).toISOString(), status, tool, caller, hideConsole: !withConsole };
  const download = (
    <a className="button" href={apiAddress(`admin/audit?${queryOf({ ...args, format: "csv" })}`)} download>
      <Download /> {t("Export as CSV")}
    </a>
  );
  return (
    <PageFrame title={t("Audit")} below={t("Every call by a known caller.")} actions={download}>
      <div className="card">
        <Filters fields={fields} defaults={{ period }} />
        <Loaded query={useAdmin<{ items: Count[] }>("audit/hourly", args)}>
          {({ items }) => <Chart counts={items} starts={starts} width={width} />}
        </Loaded>
      </div>
      <Calls args={args} />
    </PageFrame>
  );
}
