import { Plus } from "lucide-react";
import { Link } from "react-router";
import { withoutBlanks } from "../api/client";
import { addressOf, KINDS } from "../api/kinds";
import { useSession } from "../api/session";
import type { Entity, Kind } from "../api/types";
import { fieldsOf } from "../forms/fields";
import { Filters, filterArguments } from "../forms/filters";
import { Export } from "../parts/export";
import { Fact } from "../parts/fact";
import { label, t } from "../text/translate";
import { Action } from "../ui/dialog";
import { PageFrame } from "../ui/layout";
import { Paged, useAddress } from "../ui/paged";
import { type Column, Table } from "../ui/table";
import { NewRecord } from "./record/editing";

export function List({ kind }: { kind: Kind }) {
  const { plural, add, columns, path } = KINDS[kind];
  const tool = `list_${kind}s`;
  const filters = fieldsOf(useSession().schemaOf(tool), ["page", "limit"]).map((field) =>
    field.name === "modelTypeId" ? { ...field, among: { category: kind } } : field,
  );
  const [address] = useAddress();
  const args = withoutBlanks(filterArguments(filters, address));
  const shown: Column<Entity>[] = [
    { header: label("name"), cell: ({ id, name, path }) => <Link to={addressOf(id)}>{path ?? name}</Link> },
    ...columns.map(
      (name): Column<Entity> => ({
        header: label(name),
        kind: name === "prix" ? "number" : undefined,
        cell: (record) => <Fact name={name} record={record} />,
      }),
    ),
  ];
  const actions = (
    <>
      {kind !== "model_type" && <Export as={path} tool={`get_${kind}`} />}
      <Action tool={`create_${kind}`} text={t(add)} Icon={Plus} look="primary">
        <NewRecord kind={kind} />
      </Action>
    </>
  );
  return (
    <PageFrame title={t(plural)} actions={actions}>
      <div className="card">
        <Filters fields={filters} />
        <Paged<Entity>
          tool={tool}
          args={args}
          empty={Object.keys(args).length > 0 ? "Nothing matches these filters." : "Nothing here yet."}
        >
          {({ items }) => <Table rows={items} columns={shown} />}
        </Paged>
      </div>
    </PageFrame>
  );
}
