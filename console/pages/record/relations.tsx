import { useTool } from "../../api/client";
import { KINDS, PART_KINDS } from "../../api/kinds";
import { IfAllowed } from "../../api/session";
import type { Brief, Entity, Kind, Replies, RowOf } from "../../api/types";
import { amount } from "../../text/format";
import { label, t } from "../../text/translate";
import { Card, RecordLink, Rows } from "../../ui/layout";
import { Paged } from "../../ui/paged";
import { type Column, Table } from "../../ui/table";

type Use = RowOf<"where_used">;

const USES: Column<Use>[] = [
  {
    header: label("machine"),
    cell: (use) => (
      <>
        <RecordLink to={use} />
        <Rows className="plain" of={use.paths.filter((path) => path.length > 1)}>
          {(path) => <small>{path.slice(0, -1).join(" › ")}</small>}
        </Rows>
      </>
    ),
  },
  { header: label("site"), cell: ({ site }) => site?.path ?? site?.name },
  { header: label("quantity"), kind: "number", cell: ({ quantity }) => amount(quantity) },
];

/** Apart from the machines, since an assembly that holds the item may be in none. */
function Assemblies({ itemId }: { itemId: string }) {
  const { data } = useTool<Replies["where_used"]>("where_used", { itemId, limit: 10, page: 1 });
  const parents = data?.usedIn.filter(({ type }) => type !== "machine") ?? [];
  return (
    parents.length > 0 && (
      <div className="inline">
        <span className="muted">{t("Held by")}</span>
        <Rows className="inline" of={parents}>
          {(parent) => <RecordLink to={parent} />}
        </Rows>
      </div>
    )
  );
}

export const WhereUsed = ({ itemId }: { itemId: string }) => (
  <IfAllowed tool="where_used">
    <Card title={t("Where it is used")}>
      <Paged<Use> tool="where_used" name="uses" args={{ itemId, limit: 10 }} empty="No machine uses it.">
        {({ items }) => <Table rows={items} columns={USES} />}
      </Paged>
      <Assemblies itemId={itemId} />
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
        <Paged<Brief>
          tool={`list_${each}s`}
          name={each}
          args={{ [KINDS[kind].idArgument]: record.id, limit: 10 }}
          empty="Nothing here yet."
        >
          {({ items }) => <Rows of={items}>{(item) => <RecordLink to={item} />}</Rows>}
        </Paged>
      </Card>
    </IfAllowed>
  ));
}
