import { Download } from "lucide-react";
import { Link } from "react-router";
import type { countCalls } from "../../../src/gate/audit";
import type { AuditEntry } from "../../../src/store/tables";
import { apiAddress, queryOf, useAdmin, type Values } from "../../api/client";
import type { Field } from "../../forms/fields";
import { Filters } from "../../forms/filters";
import { amount, moment } from "../../text/format";
import { label, locale, t } from "../../text/translate";
import { Badge, Card, PageFrame, Reference } from "../../ui/layout";
import { useAddress } from "../../ui/paged";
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

const FILTERS: Field[] = [
  { name: "period", control: "choice", options: Object.keys(PERIODS), required: true },
  { name: "status", control: "choice", options: [...STATUSES], blank: t("All") },
  { name: "tool" },
  { name: "caller" },
];

type Count = Awaited<ReturnType<typeof countCalls>>[number];

const sum = (counts: Count[], status?: Status) =>
  counts.reduce((total, each) => total + ((status ?? each.status) === each.status ? each.count : 0), 0);

function Chart({ counts, starts, width }: { counts: Count[]; starts: number[]; width: number }) {
  const bars = starts.map((start) => ({
    start,
    within: counts.filter(({ hour }) => Date.parse(hour) >= start && Date.parse(hour) < start + width),
  }));
  const highest = Math.max(1, ...bars.map(({ within }) => sum(within)));
  const tally = (some: Count[]) => STATUSES.map((status) => t("{0}: {1}", label(status), sum(some, status)));
  const tick = new Intl.DateTimeFormat(
    locale,
    width === HOUR_MS ? { timeStyle: "short" } : { day: "numeric", month: "short" },
  );
  return (
    <figure>
      <figcaption className="inline">
        {tally(counts).map((text, index) => (
          <span key={text} className={`key ${STATUSES[index]}`}>
            {text}
          </span>
        ))}
      </figcaption>
      <small>{amount(highest)}</small>
      <div className="chart" role="img" aria-label={t("Calls over time")}>
        {bars.map(({ start, within }) => (
          <div key={start} title={[moment(new Date(start).toISOString()), ...tally(within)].join("\n")}>
            {STATUSES.map((status) => (
              <span key={status} className={status} style={{ height: `${(100 * sum(within, status)) / highest}%` }} />
            ))}
          </div>
        ))}
      </div>
      <div className="split">
        {[0, starts.length >> 1, starts.length - 1].map((index) => (
          <small key={index}>{tick.format(starts[index])}</small>
        ))}
      </div>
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
  const [{ until }, change] = useAddress();
  return (
    <Card title={t("Calls")}>
      <Loaded query={useAdmin<{ items: Entry[] }>("audit", { ...args, until, limit: SHOWN })}>
        {({ items }) => (
          <>
            {items.length === 0 ? (
              <Empty>{t("Nothing matches these filters.")}</Empty>
            ) : (
              <Table rows={items} columns={COLUMNS} />
            )}
            <div className="pager">
              {until && (
                <button type="button" onClick={() => change({ until: null }, false)}>
                  {t("First page")}
                </button>
              )}
              {items.length === SHOWN && (
                <button type="button" onClick={() => change({ until: items.at(-1)?.timestamp }, false)}>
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
  const [{ period = "24h", status, tool, caller }] = useAddress();
  const { bars, hours } = PERIODS[period] ?? { bars: 24, hours: 1 };
  const width = hours * HOUR_MS;
  const first = Math.ceil(Date.now() / HOUR_MS) * HOUR_MS - bars * width;
  const starts = Array.from({ length: bars }, (_, index) => first + index * width);
  const args = { since: new Date(first).toISOString(), status, tool, caller };
  const download = (
    <a className="button" href={apiAddress(`admin/audit?${queryOf({ ...args, format: "csv" })}`)} download>
      <Download /> {t("Export as CSV")}
    </a>
  );
  return (
    <PageFrame
      title={t("Audit")}
      below={t("Every call by a known caller, this console’s included.")}
      actions={download}
    >
      <div className="card">
        <Filters fields={FILTERS} defaults={{ period }} />
        <Loaded query={useAdmin<{ items: Count[] }>("audit/hourly", args)}>
          {({ items }) => <Chart counts={items} starts={starts} width={width} />}
        </Loaded>
      </div>
      <Calls args={args} />
    </PageFrame>
  );
}
