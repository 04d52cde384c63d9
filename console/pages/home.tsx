import type { ReactNode } from "react";
import { Link } from "react-router";
import type { Values } from "../api/client";
import { KINDS, kinds } from "../api/kinds";
import { useTool } from "../api/reads";
import { IfAllowed, useSession } from "../api/session";
import { useStatus } from "../api/status";
import type { Change, Due, Level, Page, Repair } from "../api/types";
import { ChangeRows } from "../parts/changes";
import { Comments } from "../parts/comments";
import { DueRows } from "../parts/repairs/due";
import { RepairRows } from "../parts/repairs/log";
import { LogRepair } from "../parts/repairs/logging";
import { amount } from "../text/format";
import { type Phrase, t } from "../text/translate";
import { Badge, Card, Notes, PageFrame, placeName, RecordLink, Rows } from "../ui/layout";
import { Empty, Loaded, More, Notice } from "../ui/states";

const SHOWN = 4;

function FirstSteps() {
  const { can } = useSession();
  const { data } = useTool<Record<string, number>>("get_dashboard_stats", {}, { enabled: can("get_dashboard_stats") });
  if (data?.sites !== 0 || !can("create_site")) return null;
  return (
    <Notice>
      <strong>{t("Your plant has no site yet.")}</strong>
      <p className="inline">
        <Link to="/sites">{t("Add a site")}</Link>
        <IfAllowed tool="import_table">
          <Link to="/import">{t("Import your spreadsheets")}</Link>
        </IfAllowed>
      </p>
    </Notice>
  );
}

function Counts() {
  return (
    <Loaded query={useTool<Record<string, number>>("get_dashboard_stats")}>
      {(counts) => (
        <Rows className="counts" of={kinds.filter((kind) => kind !== "model_type")}>
          {(kind) => {
            const { path, plural, Icon } = KINDS[kind];
            return (
              <Link to={`/${path}`} className="card">
                <Icon />
                <strong>{amount(counts[path] ?? 0)}</strong>
                {t(plural)}
              </Link>
            );
          }}
        </Rows>
      )}
    </Loaded>
  );
}

interface GlanceProps<Row> {
  title: Phrase;
  tool: string;
  args: Values;
  /** The page that has them all. */
  all: string;
  empty: Phrase;
  children(rows: Row[]): ReactNode;
}

/** The first rows of a list. */
function Glance<Row>({ title, tool, args, all, empty, children }: GlanceProps<Row>) {
  const enabled = useSession().can(tool);
  const query = useTool<Page<Row>>(tool, { ...args, limit: SHOWN }, { enabled });
  if (!enabled) return null;
  return (
    <Card
      title={t(title)}
      actions={
        <Link to={all} aria-label={t("{0}: {1}", t("See all"), t(title))}>
          {t("See all")}
        </Link>
      }
    >
      <Loaded query={query}>
        {({ items, total }) => (
          <>
            {total === 0 ? <Empty>{t(empty)}</Empty> : children(items)}
            <More shown={items.length} total={total} />
          </>
        )}
      </Loaded>
    </Card>
  );
}

const Shortage = ({ item, site, quantity, minimum, onOrder }: Level) => (
  <div className="split">
    <div>
      <RecordLink to={item} />
      <Notes of={[placeName(site), onOrder !== 0 && t("On order: {0}", amount(onOrder, item.unit))]} />
    </div>
    <Badge tone="warn">{t("{0} of {1}", amount(quantity), amount(minimum ?? 0, item.unit))}</Badge>
  </div>
);

function Proposals() {
  const count = useStatus()?.pendingProposals ?? 0;
  return (
    count > 0 && (
      <Notice tone="warn">
        <Link to="/proposals">{t("Writes by agents that wait for a person: {0}", count)}</Link>
      </Notice>
    )
  );
}

export const Home = () => (
  <PageFrame title={t("Today")} actions={<LogRepair look="primary" />}>
    <Proposals />
    <FirstSteps />
    <div className="columns even">
      <div>
        <Glance<Due>
          title="Overdue, or due this week"
          tool="list_due"
          args={{ withinDays: 7 }}
          all="/repairs/due?withinDays=7"
          empty="Nothing is due."
        >
          {(routines) => <DueRows routines={routines} withMachine />}
        </Glance>
        <Glance<Repair>
          title="Breakdowns of the last 24 hours"
          tool="list_interventions"
          args={{ kind: "breakdown", since: "24h" }}
          all="/repairs?kind=breakdown"
          empty="None was logged."
        >
          {(repairs) => <RepairRows repairs={repairs} withMachine />}
        </Glance>
        <Comments />
      </div>
      <div>
        <Glance<Level>
          title="To order"
          tool="list_stock"
          args={{ toOrder: true }}
          all="/stock/orders"
          empty="Nothing needs ordering."
        >
          {(levels) => <Rows of={levels}>{(level) => <Shortage {...level} />}</Rows>}
        </Glance>
        <Glance<Change>
          title="Recent changes"
          tool="get_activity_log"
          args={{ groupBy: "change" }}
          all="/activity"
          empty="No change to show."
        >
          {(changes) => <ChangeRows changes={changes} />}
        </Glance>
      </div>
    </div>
    <IfAllowed tool="get_dashboard_stats">
      <Counts />
    </IfAllowed>
  </PageFrame>
);
