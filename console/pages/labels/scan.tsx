// Where a scanned label leads: the one or two things that are done standing in front of it.
import { useQuery } from "@tanstack/react-query";
import { Minus } from "lucide-react";
import { Link, useParams } from "react-router";
import { addressOf, KINDS, kindOf } from "../../api/kinds";
import { readPages, usePages, useTool } from "../../api/reads";
import { IfAllowed } from "../../api/session";
import type { Due, Entity, Level } from "../../api/types";
import { AddComment } from "../../parts/comments";
import { DueRows } from "../../parts/repairs/due";
import { LogRepair } from "../../parts/repairs/logging";
import { Alternatives, keyOfLevel, Quantity } from "../../parts/stock/levels";
import { Adjust, MoveStock, Take } from "../../parts/stock/moving";
import { isSameName } from "../../text/format";
import { label, t } from "../../text/translate";
import { Action } from "../../ui/dialog";
import { Card, Notes, PageFrame, placeName, RecordLink } from "../../ui/layout";
import { Paged, useAddress } from "../../ui/paged";
import { Empty, Loaded, LoadedPage, NoSuchPage, Notice } from "../../ui/states";
import { TroubleshootCard } from "../record/upkeep";
import { binsOf } from "./contents";

const MOST_LEVELS = 500;

const Shelves = ({ levels, withParts }: { levels: Level[]; withParts?: boolean }) =>
  levels.length === 0 ? (
    <Empty>{t("No stock to show.")}</Empty>
  ) : (
    <ul className="rows">
      {levels.map((level) => (
        <li key={keyOfLevel(level)} className="split">
          <div>
            {withParts ? <RecordLink to={level.item} /> : placeName(level.site)}
            <p>
              <b>
                <Quantity {...level} />
              </b>
            </p>
            <Notes of={[!withParts && level.bin, level.item.status && label(level.item.status)]} />
            <Alternatives {...level} />
          </div>
          <div className="actions">
            <Adjust level={level} />
            <Take level={level} look="primary" />
          </div>
        </li>
      ))}
    </ul>
  );

const AtMachine = ({ machine }: { machine: Entity }) => (
  <>
    <div className="choices">
      <LogRepair machine={machine} look="primary" />
      <Action tool="adjust_stock" text={t("Take a part")} on={machine.name} Icon={Minus}>
        <MoveStock machine={machine} move="withdrawal" initial={{ delta: 1 }} />
      </Action>
      <AddComment entityId={machine.id} />
    </div>
    <TroubleshootCard machine={machine} />
    <IfAllowed tool="list_due">
      <Card title={t("What is due")}>
        <Paged<Due> tool="list_due" args={{ machineId: machine.id, withinDays: 30, limit: 5 }} empty="Nothing is due.">
          {({ items }) => <DueRows routines={items} />}
        </Paged>
      </Card>
    </IfAllowed>
  </>
);

/** A label that was printed for one store shows that store apart, so that a hurried tap takes from no other. */
function AtPart({ part }: { part: Entity }) {
  const [{ site }] = useAddress();
  return (
    <Loaded query={usePages<Level>("list_stock", { itemId: part.id }, MOST_LEVELS)}>
      {({ items }) => {
        const here = items.filter((level) => level.site.id === site);
        const elsewhere = items.filter((level) => level.site.id !== site);
        return (
          <>
            <Card title={t("Stock")}>
              <Shelves levels={here.length > 0 ? here : items} />
            </Card>
            {here.length > 0 && elsewhere.length > 0 && (
              <details className="card">
                <summary>{t("At other sites: {0}", elsewhere.length)}</summary>
                <Shelves levels={elsewhere} />
              </details>
            )}
          </>
        );
      }}
    </Loaded>
  );
}

async function levelsAt(siteId: string, filters: { bin?: string; itemId?: string }) {
  const page = await readPages<Level>("list_stock", { siteId, ...filters }, MOST_LEVELS);
  return { ...page, items: page.items.filter(({ site }) => site.id === siteId) };
}

/** The filter takes a prefix, and A-1 is not A-10. */
async function inBin(siteId: string, bin: string) {
  const page = await levelsAt(siteId, { bin });
  return { ...page, bin, items: page.items.filter((level) => binsOf(level).some((own) => isSameName(own, bin))) };
}

/** A bin that holds nothing may have been renamed, and is then where the label's part now is. */
async function readBin(siteId: string, bin: string, itemId?: string) {
  const found = await inBin(siteId, bin);
  if (found.items.length > 0 || !itemId) return found;
  const levels = await levelsAt(siteId, { itemId }).catch(() => undefined);
  const [renamed] = levels?.items.flatMap(binsOf) ?? [];
  return renamed ? inBin(siteId, renamed) : found;
}

function AtBin({ site, bin }: { site: Entity; bin: string }) {
  const [{ part }] = useAddress();
  const query = useQuery({ queryKey: ["read", "bin", site.id, bin, part], queryFn: () => readBin(site.id, bin, part) });
  return (
    <PageFrame title={t("{0}: {1}", label("bin"), query.data?.bin ?? bin)} above={<RecordLink to={site} />}>
      <Loaded query={query}>
        {({ items, bin: present }) => (
          <>
            {present !== bin && (
              <Notice tone="warn">{t("The label says {0}. What that bin held is now in {1}.", bin, present)}</Notice>
            )}
            <div className="card">
              <Shelves levels={items} withParts />
            </div>
          </>
        )}
      </Loaded>
    </PageFrame>
  );
}

export function Scan() {
  const { id = "" } = useParams();
  const [{ bin = "" }] = useAddress();
  const kind = kindOf(id);
  const query = useTool<Entity>(`get_${kind}`, kind ? { [KINDS[kind].idArgument]: id } : {}, {
    enabled: kind !== undefined,
  });
  if (!kind || kind === "constructeur" || kind === "model_type" || (kind === "site" && !bin)) return <NoSuchPage />;
  return (
    <LoadedPage query={query}>
      {(record) =>
        kind === "site" ? (
          <AtBin site={record} bin={bin} />
        ) : (
          <PageFrame
            title={record.name}
            above={<Link to={addressOf(record.id)}>{t("See its whole page")}</Link>}
            below={[
              record.reference,
              record.site && placeName(record.site),
              record.status !== "active" && label(String(record.status)),
            ]
              .filter(Boolean)
              .join(" · ")}
          >
            {record.id !== id && <Notice>{t("The part on this label has been merged into this one.")}</Notice>}
            {kind === "machine" ? <AtMachine machine={record} /> : <AtPart part={record} />}
          </PageFrame>
        )
      }
    </LoadedPage>
  );
}
