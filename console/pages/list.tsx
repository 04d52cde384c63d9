import { Plus } from "lucide-react";
import { Link } from "react-router";
import type { Values } from "../api/client";
import { addressOf, isPart, KINDS } from "../api/kinds";
import { useSession } from "../api/session";
import type { Entity, Kind } from "../api/types";
import { fieldsOf } from "../forms/fields";
import { emptyListOf, Filters, useFilters, useFilterValues } from "../forms/filters";
import { Export, WHOLE_LIST } from "../parts/export";
import { Fact } from "../parts/fact";
import { label, t } from "../text/translate";
import { Action } from "../ui/dialog";
import { Badge, PageFrame, placeName } from "../ui/layout";
import { Paged } from "../ui/paged";
import { type Selection, SelectionBar, Tick, TickAll, useSelection } from "../ui/selection";
import { type Column, Table } from "../ui/table";
import { PlaceTree } from "./places";
import { BulkEdit, EditSelection } from "./record/bulk-edit";
import { NewRecord } from "./record/editing";

function Records({ kind, args, selection }: { kind: Kind; args: Values; selection?: Selection }) {
  const name = (record: Entity) => (
    <div className="ticked">
      {selection && <Tick selection={selection} id={record.id} name={record.name} />}
      <div>
        <Link to={addressOf(record.id)}>{placeName(record)}</Link>{" "}
        {record.status && <Badge>{label(record.status)}</Badge>}
      </div>
    </div>
  );
  const facts = KINDS[kind].columns.map(
    (fact): Column<Entity> => ({
      header: label(fact),
      kind: fact === "prix" ? "number" : undefined,
      cell: (record) => <Fact name={fact} record={record} />,
    }),
  );
  return (
    <Paged<Entity> tool={`list_${kind}s`} args={args} empty={emptyListOf(args)}>
      {({ items }) => (
        <>
          {selection && <TickAll selection={selection} ids={items.map(({ id }) => id)} />}
          <Table rows={items} columns={[{ header: label("name"), cell: name }, ...facts]} />
        </>
      )}
    </Paged>
  );
}

export function List({ kind }: { kind: Kind }) {
  const { plural, add, path } = KINDS[kind];
  const { schemaOf, can } = useSession();
  const filters = fieldsOf(schemaOf(`list_${kind}s`), ["page", "limit"]).map((field) =>
    field.name === "modelTypeId" ? { ...field, among: { category: kind } } : field,
  );
  const args = useFilters(filters);
  const chosen = useFilterValues(filters);
  const selection = useSelection(args);
  const editsMany = can("update_items") && (kind === "machine" || isPart(kind));
  const actions = (
    <>
      {kind !== "model_type" && (
        <Export name={label(path)} path="export" args={{ as: path }} tool={`get_${kind}`} note={WHOLE_LIST} />
      )}
      {editsMany && selection.ids.length === 0 && <BulkEdit kind={kind} filters={args} chosen={chosen} />}
      <Action tool={`create_${kind}`} text={t(add)} Icon={Plus} look="primary">
        <NewRecord kind={kind} />
      </Action>
    </>
  );
  return (
    <PageFrame title={t(plural)} actions={actions}>
      <div className="card">
        <Filters fields={filters} />
        {kind === "site" && !args.name ? (
          <PlaceTree />
        ) : (
          <Records kind={kind} args={args} selection={editsMany ? selection : undefined} />
        )}
      </div>
      <SelectionBar selection={selection}>
        <EditSelection kind={kind} ids={selection.ids} done={selection.clear} />
      </SelectionBar>
    </PageFrame>
  );
}
