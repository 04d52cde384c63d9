import { Link } from "react-router";
import { useTool } from "../api/client";
import { KINDS, kinds } from "../api/kinds";
import { IfAllowed } from "../api/session";
import type { Level } from "../api/types";
import { Changes } from "../parts/changes";
import { Comments } from "../parts/comments";
import { amount } from "../text/format";
import { t } from "../text/translate";
import { Badge, Card, PageFrame, RecordLink, Rows } from "../ui/layout";
import { Paged } from "../ui/paged";
import { Loaded, Notice } from "../ui/states";

const FirstSteps = () => (
  <IfAllowed tool="create_site">
    <Notice>
      <strong>{t("Your plant has no site yet.")}</strong>
      <p className="inline">
        <Link to="/sites">{t("Add a site")}</Link>
        <IfAllowed tool="import_table">
          <Link to="/import">{t("Import your spreadsheets")}</Link>
        </IfAllowed>
      </p>
    </Notice>
  </IfAllowed>
);

function Counts() {
  return (
    <Loaded query={useTool<Record<string, number>>("get_dashboard_stats")}>
      {(counts) => (
        <>
          {counts.sites === 0 && <FirstSteps />}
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
        </>
      )}
    </Loaded>
  );
}

const Shortages = () => (
  <Card title={t("Under their minimum")}>
    <Paged<Level>
      tool="list_stock"
      name="short"
      args={{ belowMinimum: true, limit: 5 }}
      empty="Nothing is under its minimum."
    >
      {({ items }) => (
        <Rows of={items}>
          {({ item, site, quantity, minimum }) => (
            <div className="split">
              <div>
                <RecordLink to={item} />
                <small>{site.path ?? site.name}</small>
              </div>
              <Badge tone="warn">{t("{0} of {1}", amount(quantity), amount(minimum ?? 0, item.unit))}</Badge>
            </div>
          )}
        </Rows>
      )}
    </Paged>
  </Card>
);

export const Home = () => (
  <PageFrame title={t("Home")}>
    <IfAllowed tool="get_dashboard_stats">
      <Counts />
    </IfAllowed>
    <div className="columns">
      <div>
        <IfAllowed tool="get_activity_log">
          <Card title={t("Recent changes")} actions={<Link to="/activity">{t("See all")}</Link>}>
            <Changes tool="get_activity_log" args={{ limit: 6 }} name="changes" />
          </Card>
        </IfAllowed>
      </div>
      <div>
        <IfAllowed tool="list_stock">
          <Shortages />
        </IfAllowed>
        <Comments />
      </div>
    </div>
  </PageFrame>
);
