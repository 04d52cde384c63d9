import { useNavigate } from "react-router";
import { type Values, withoutBlanks } from "../../api/client";
import { addressOf, KINDS } from "../../api/kinds";
import { readTool } from "../../api/reads";
import { useSession } from "../../api/session";
import type { Brief, Entity, Kind } from "../../api/types";
import { type Field, fieldsOf, PART, recordList, recordRows, SUPPLIER } from "../../forms/fields";
import { Form } from "../../forms/form";
import { label, t } from "../../text/translate";

const SUPPLY: Field[] = [
  { ...SUPPLIER, required: true },
  // Left out, the tool would keep the one that it has.
  { name: "reference", text: label("supplierReference"), toArgument: (reference) => reference ?? "" },
  { name: "role", text: label("supplierRole"), control: "choice", options: ["maker", "supplier"], isExtra: true },
  { name: "prix", text: label("supplierPrix"), control: "number", isExtra: true },
  { name: "packSize", control: "number", isExtra: true },
  { name: "leadTimeDays", control: "number", isExtra: true },
];

const OWN_FIELDS: Record<string, Partial<Field>> = {
  constructeurs: { control: "list", rows: { fields: () => SUPPLY, add: t("Add a supplier") } },
  substituteIds: { ...recordList("substituteIds", PART), text: label("substitutes"), isExtra: true },
  replacedById: { isExtra: true },
};

function useFields(tool: string, kind: Kind): Field[] {
  const fields = fieldsOf(useSession().schemaOf(tool), [KINDS[kind].idArgument, "expectedVersion", "structure"]);
  return fields.map((field) => ({
    ...field,
    ...OWN_FIELDS[field.name],
    ...(field.name === "modelTypeId" && { among: { category: kind } }),
    ...(field.name === "status" && { required: true }),
  }));
}

/** One supplier may be there twice, under two of its references. */
const supplyRows = (supplies: Entity["constructeurs"] = []) =>
  supplies.map(({ id, name, ...terms }, place) => ({
    ...terms,
    key: `${id} ${supplies.slice(0, place).filter((other) => other.id === id).length}`,
    constructeurId: { id, name },
  }));

const valuesOf = (record: Entity): Values => ({
  ...record,
  siteId: record.site,
  modelTypeId: record.modelType,
  parentId: record.parent,
  replacedById: record.replacedBy,
  constructeurs: supplyRows(record.constructeurs),
  substituteIds: recordRows(PART, record.substitutes),
});

function Creation({ tool, kind, fixed, initial }: { tool: string; kind: Kind; fixed?: Values; initial?: Values }) {
  const navigate = useNavigate();
  return (
    <Form
      verb="Create"
      fields={useFields(tool, kind)}
      initial={{ status: "active", ...initial }}
      save={(write, args) => write.tool<Brief>(tool, { ...fixed, ...withoutBlanks(args) })}
      done={({ id }) => navigate(addressOf(id))}
    />
  );
}

export const NewRecord = ({ kind, initial }: { kind: Kind; initial?: Values }) => (
  <Creation tool={`create_${kind}`} kind={kind} initial={initial} />
);

export const CloneMachine = ({ machine }: { machine: Entity }) => (
  <Creation tool="clone_machine" kind="machine" fixed={{ machineId: machine.id }} initial={{ siteId: machine.site }} />
);

export function EditRecord({ kind, record }: { kind: Kind; record: Entity }) {
  const { isTechnician } = useSession();
  const fields = useFields(`update_${kind}`, kind)
    .filter(({ name }) => !isTechnician || name === "meter")
    .map((field) => ({ ...field, required: ["name", "siteId", "status"].includes(field.name) }));
  const which = { [KINDS[kind].idArgument]: record.id };
  return (
    <Form
      edits
      fields={fields}
      initial={valuesOf(record)}
      present={async () => valuesOf(await readTool<Entity>(`get_${kind}`, which))}
      save={(write, changed) => write.tool(`update_${kind}`, { ...which, ...changed })}
    />
  );
}
