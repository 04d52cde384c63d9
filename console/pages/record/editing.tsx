import { useState } from "react";
import { useNavigate } from "react-router";
import { type ApiError, callTool, type Values, withoutBlanks } from "../../api/client";
import { addressOf, KINDS } from "../../api/kinds";
import { useSession } from "../../api/session";
import type { Brief, Entity, Kind } from "../../api/types";
import { changedArguments, fieldsOf } from "../../forms/fields";
import { Form, STAY } from "../../forms/form";
import { Fact } from "../../parts/fact";
import { label, t } from "../../text/translate";
import { Rows } from "../../ui/layout";
import { Notice } from "../../ui/states";

function useFields(tool: string, kind: Kind) {
  return fieldsOf(useSession().schemaOf(tool), [
    KINDS[kind].idArgument,
    "expectedVersion",
    "structure",
    "substituteIds",
  ]).map((field) => (field.name === "modelTypeId" ? { ...field, among: { category: kind } } : field));
}

const valuesOf = (record: Entity): Values => ({
  ...record,
  siteId: record.site,
  modelTypeId: record.modelType,
  parentId: record.parent,
  replacedById: record.replacedBy,
});

function Creation({ tool, kind, fixed, initial }: { tool: string; kind: Kind; fixed?: Values; initial?: Values }) {
  const navigate = useNavigate();
  const save = (args: Values) =>
    callTool<Brief>(tool, { ...fixed, ...withoutBlanks(args) }).then(({ id }) => navigate(addressOf(id)));
  return <Form verb="Create" fields={useFields(tool, kind)} initial={initial} save={save} />;
}

export const NewRecord = ({ kind }: { kind: Kind }) => <Creation tool={`create_${kind}`} kind={kind} />;

export const CloneMachine = ({ machine }: { machine: Entity }) => (
  <Creation tool="clone_machine" kind="machine" fixed={{ machineId: machine.id }} initial={{ siteId: machine.site }} />
);

export function EditRecord({ kind, record }: { kind: Kind; record: Entity }) {
  const isTechnician = useSession().role === "ROLE_TECHNICIEN";
  const fields = useFields(`update_${kind}`, kind)
    .filter(({ name }) => !isTechnician || name === "meter")
    .map((field) => ({ ...field, required: field.name === "name" }));
  const [opened] = useState(record);
  const [known, setKnown] = useState(record);
  const which = { [KINDS[kind].idArgument]: record.id };

  async function save(_: Values, changed: Values) {
    try {
      return await callTool(`update_${kind}`, { ...which, ...changed, expectedVersion: known.version });
    } catch (error) {
      const latest = (error as ApiError).code === "CONFLICT" && (await callTool<Entity>(`get_${kind}`, which));
      if (!latest || latest.version === known.version) throw error;
      setKnown(latest);
      return STAY;
    }
  }

  const theirs = Object.keys(changedArguments(fields, valuesOf(opened), valuesOf(known))).map((name) =>
    name.replace(/Id$/, ""),
  );
  return (
    <Form fields={fields} initial={valuesOf(opened)} save={save}>
      {known !== opened && (
        <Notice tone="warn">
          <strong>{t("Someone changed this record while you were editing it.")}</strong>
          <Rows className="plain" of={theirs}>
            {(name) => (
              <>
                {t("{0} is now:", label(name))}{" "}
                {name === "constructeurs" ? (
                  known.constructeurs?.map((supplier) => supplier.name).join(", ")
                ) : (
                  <Fact name={name} record={known} />
                )}
              </>
            )}
          </Rows>
          <p>{t("What you typed is kept. Save again to apply only the fields that you changed.")}</p>
        </Notice>
      )}
    </Form>
  );
}
