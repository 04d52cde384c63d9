import { KINDS, PART_KINDS } from "../../api/kinds";
import { useTool } from "../../api/reads";
import { IfAllowed } from "../../api/session";
import type { Brief, Entity, Kind, Replies, RowOf } from "../../api/types";
import { amount } from "../../text/format";
import { label, t } from "../../text/translate";
import { Card, placeName, RecordLink, Rows } from "../../ui/layout";
import { Paged, Pages, usePage } from "../../ui/paged";
import { More } from "../../ui/states";
import { Table } from "../../ui/table";

type Use = RowOf<"where_used">;

const Machine = (use: Use) => (
  <>
    <RecordLink to={use} />
    <Rows className="plain" of={use.paths.filter((path) => path.length > 1)}>
      {(path) => <small>{path.slice(0, -1).join(" › ")}</small>}
    </Rows>
    {use.hasMorePaths && <small>{t("and in other places: see the machine’s structure")}</small>}
  </>
);

/** Apart from the machines, since an assembly that holds the item may be in none. */
const HeldBy = ({ usedIn, usedInTotal, item }: Replies["where_used"]) =>
  usedIn.some(({ type }) => type !== "machine") || usedInTotal ? (
    <details open={usedIn.length <= 5}>
      <summary>{t("Held directly by: {0}", usedInTotal ?? usedIn.length)}</summary>
      <Rows className="plain" of={usedIn}>
        {(parent) => (
          <>
            <RecordLink to={parent} /> <span className="muted">× {amount(parent.quantity, item.unit)}</span>
          </>
        )}
      </Rows>
      <More shown={usedIn.length} total={usedInTotal} />
    </details>
  ) : null;

function Uses({ itemId }: { itemId: string }) {
  const query = useTool<Replies["where_used"]>("where_used", { itemId, limit: 10, page: usePage("uses") });
  return (
    <>
      <Pages query={query} name="uses" empty="No machine uses it.">
        {({ items, item }) => (
          <Table<Use>
            rows={items}
            columns={[
              { header: label("machine"), cell: (use) => <Machine {...use} /> },
              { header: label("site"), cell: ({ site }) => site && placeName(site) },
              { header: label("quantity"), kind: "number", cell: ({ quantity }) => amount(quantity, item.unit) },
            ]}
          />
        )}
      </Pages>
      {query.data && <HeldBy {...query.data} />}
    </>
  );
}

export const WhereUsed = ({ itemId }: { itemId: string }) => (
  <IfAllowed tool="where_used">
    <Card title={t("Where it is used")}>
      <Uses itemId={itemId} />
    </Card>
  </IfAllowed>
);

/** The items of a site, a constructeur or a model type. */
export function Related({ kind, record }: { kind: Kind; record: Entity }) {
  const listed: Kind[] = record.category
    ? [record.category]
    : kind === "site"
      ? ["machine"]
      : ["machine", ...PART_KINDS];
  return listed.map((each) => (
    <IfAllowed key={each} tool={`list_${each}s`}>
      <Card title={t(KINDS[each].plural)}>
        <Paged<Brief & { site?: Brief }>
          tool={`list_${each}s`}
          name={each}
          args={{ [KINDS[kind].idArgument]: record.id, limit: 10 }}
          empty="Nothing here yet."
        >
          {({ items }) => (
            <Rows of={items}>
              {(item) => (
                <>
                  <RecordLink to={item} />
                  {item.site && <small>{placeName(item.site)}</small>}
                </>
              )}
            </Rows>
          )}
        </Paged>
      </Card>
    </IfAllowed>
  ));
}
