import { Pencil } from "lucide-react";
import type { ReactNode } from "react";
import { type Values, withoutBlanks } from "../../api/client";
import { readTool } from "../../api/reads";
import type { Entity, FieldDefinition, Replies, Requirement } from "../../api/types";
import { type Field, QUANTITY, recordField, rowsIn } from "../../forms/fields";
import { PreviewForm } from "../../forms/preview-form";
import { amount } from "../../text/format";
import { label, t } from "../../text/translate";
import { Action } from "../../ui/dialog";
import { Badge, Card, RecordLink, Rows } from "../../ui/layout";
import { Empty, More, Notice, Warnings } from "../../ui/states";
import { holdableKinds } from "./slots";

type Preview = Replies["sync_model_type"];

/** With its id, an entry that is renamed keeps its values. */
const ID: Field = { name: "id", control: "hidden" };
const NAME: Field = { name: "name", required: true };
const REQUIRED: Field = { name: "required", control: "check" };
const OPTIONS: Field = {
  name: "options",
  control: "long",
  required: true,
  toArgument: (lines) =>
    String(lines ?? "")
      .split("\n")
      .filter((line) => line.trim()),
};

const requirementFields = ({ category }: Entity, { type }: Values): Field[] => [
  ID,
  NAME,
  { name: "type", control: "choice", options: holdableKinds(category ?? undefined), required: true },
  recordField("modelTypeId", ["model_type"], { among: { category: type } }),
  QUANTITY,
  REQUIRED,
];

const definitionFields = ({ type }: Values): Field[] => [
  ID,
  NAME,
  { name: "type", control: "choice", options: ["text", "number", "boolean", "date", "select"], required: true },
  ...(type === "number" ? [{ name: "unit" }] : []),
  ...(type === "select" ? [OPTIONS] : []),
  REQUIRED,
];

const entries = (name: string, text: string, rows: Field["rows"]): Field => ({
  name,
  text,
  control: "list",
  rows,
  toArgument: (given) => rowsIn(given).map(withoutBlanks),
});

function structureFields(modelType: Entity): Field[] {
  const blank = { type: modelType.category === "piece" ? "product" : "piece", quantity: 1 };
  const slots = entries("requirements", t("Slots"), { fields: (row) => requirementFields(modelType, row), blank });
  const fields = entries("customFields", t("Fields"), { fields: definitionFields, blank: { type: "text" } });
  return modelType.category === "product" ? [fields] : [slots, fields];
}

const requiredType = ({ requiredModelTypes }: Entity, { modelTypeId }: Requirement) =>
  requiredModelTypes?.find(({ id }) => id === modelTypeId);

const valuesOf = (modelType: Entity): Values => ({
  requirements: modelType.structure?.requirements.map((each) => ({
    ...each,
    key: each.id,
    modelTypeId: requiredType(modelType, each),
  })),
  customFields: modelType.structure?.customFields.map((each) => ({
    ...each,
    key: each.id,
    options: each.options?.join("\n"),
  })),
});

const SyncPreview = ({ itemsAffected, machinesAffected = 0, changes, changesTotal, ...warned }: Preview) => (
  <>
    <Notice>
      <strong>{t("Items to update: {0} · Machines affected: {1}", itemsAffected, machinesAffected)}</strong>
      <p>{t("Nothing has changed yet, and no value will be lost.")}</p>
    </Notice>
    <Warnings {...warned} />
    <Rows className="plain" of={changes}>
      {({ item, action, name, newName }) => `${item.name} ${label(action)} ${name}${newName ? ` → ${newName}` : ""}`}
    </Rows>
    <More shown={changes.length} total={changesTotal} />
  </>
);

function StructureEditor({ modelType }: { modelType: Entity }) {
  const modelTypeId = modelType.id;
  return (
    <PreviewForm<Preview>
      verb="Apply to all its items"
      fields={structureFields(modelType)}
      initial={valuesOf(modelType)}
      present={async () => valuesOf(await readTool<Entity>("get_model_type", { modelTypeId }))}
      send={(write, { changed }, dryRun) =>
        write.tool("sync_model_type", { modelTypeId, structure: changed, action: dryRun ? "preview" : "sync" })
      }
      show={(preview) => <SyncPreview {...preview} />}
    />
  );
}

const Entry = ({ name, required, children }: (Requirement | FieldDefinition) & { children: ReactNode }) => (
  <div className="split">
    <div>
      {name}
      <small>{children}</small>
    </div>
    {required && <Badge>{label("required")}</Badge>}
  </div>
);

export function ModelStructure({ modelType }: { modelType: Entity }) {
  const { requirements = [], customFields = [] } = modelType.structure ?? {};
  const edit = (
    <Action tool="sync_model_type" text={t("Edit slots and fields")} Icon={Pencil} look="quiet">
      <StructureEditor modelType={modelType} />
    </Action>
  );
  return (
    <Card title={t("Structure")} actions={edit}>
      {requirements.length + customFields.length === 0 && (
        <Empty>{t("It gives its items no slot or field yet.")}</Empty>
      )}
      {requirements.length > 0 && <h3>{t("Slots")}</h3>}
      <Rows of={requirements}>
        {(each) => {
          const type = requiredType(modelType, each);
          return (
            <Entry {...each}>
              {amount(each.quantity)} × {type ? <RecordLink to={type} /> : label(each.type)}
            </Entry>
          );
        }}
      </Rows>
      {customFields.length > 0 && <h3>{t("Fields")}</h3>}
      <Rows of={customFields}>
        {(each) => (
          <Entry {...each}>{[label(each.type), each.unit, each.options?.join(", ")].filter(Boolean).join(" · ")}</Entry>
        )}
      </Rows>
    </Card>
  );
}
