import { Pencil } from "lucide-react";
import { useState } from "react";
import { callTool, type Values, withoutBlanks } from "../../api/client";
import type { Entity, FieldDefinition, Replies, Requirement } from "../../api/types";
import { argumentsOf, type Field } from "../../forms/fields";
import { STAY, Submit } from "../../forms/form";
import { Inputs, Repeated } from "../../forms/inputs";
import { amount } from "../../text/format";
import { label, t } from "../../text/translate";
import { Action } from "../../ui/dialog";
import { Badge, Card, RecordLink, Rows } from "../../ui/layout";
import { Empty, Notice } from "../../ui/states";
import { holdableKinds, QUANTITY } from "./slots";

type Preview = Replies["sync_model_type"];

const NAME: Field = { name: "name", required: true };
const REQUIRED: Field = { name: "required", control: "check" };

const requirementFields = ({ category }: Entity, { type }: Values): Field[] => [
  NAME,
  { name: "type", control: "choice", options: holdableKinds(category ?? undefined), required: true },
  { name: "modelTypeId", control: "record", kinds: ["model_type"], among: { category: type } },
  QUANTITY,
  REQUIRED,
];

const definitionFields = ({ type }: Values): Field[] => [
  NAME,
  { name: "type", control: "choice", options: ["text", "number", "boolean", "date", "select"], required: true },
  ...(type === "number" ? [{ name: "unit" }] : []),
  ...(type === "select" ? [{ name: "options", control: "long", required: true } as const] : []),
  REQUIRED,
];

const requiredType = ({ requiredModelTypes }: Entity, { modelTypeId }: Requirement) =>
  requiredModelTypes?.find(({ id }) => id === modelTypeId);

const draftOf = (modelType: Entity): Record<"requirements" | "customFields", Values[]> => ({
  requirements: (modelType.structure?.requirements ?? []).map((each) => ({
    ...each,
    modelTypeId: requiredType(modelType, each),
  })),
  customFields: (modelType.structure?.customFields ?? []).map((each) => ({
    ...each,
    options: each.options?.join("\n"),
  })),
});

const SyncPreview = ({ itemsAffected, machinesAffected = 0, changes, changesTotal, warnings = [] }: Preview) => (
  <Notice>
    <strong>{t("Items to update: {0} · Machines affected: {1}", itemsAffected, machinesAffected)}</strong>
    <Rows className="plain" of={changes}>
      {({ item, action, name, newName }) => `${item.name} ${label(action)} ${name}${newName ? ` → ${newName}` : ""}`}
    </Rows>
    {changesTotal && <p>{t("and {0} more", changesTotal - changes.length)}</p>}
    {warnings.map((warning) => (
      <p key={warning}>{warning}</p>
    ))}
    <p>{t("Nothing has changed yet, and no value will be lost.")}</p>
  </Notice>
);

function StructureEditor({ modelType }: { modelType: Entity }) {
  const [draft, setDraft] = useState(() => draftOf(modelType));
  const [version, setVersion] = useState(modelType.version);
  const [preview, setPreview] = useState<Preview>();
  const [isStale, setStale] = useState(false);
  const modelTypeId = modelType.id;
  const edit = (lists: Partial<typeof draft>) => {
    setDraft({ ...draft, ...lists });
    setPreview(undefined);
  };
  const entry = (fields: Field[], values: Values) => withoutBlanks({ id: values.id, ...argumentsOf(fields, values) });
  const structure = {
    requirements: draft.requirements.map((each) => entry(requirementFields(modelType, each), each)),
    customFields: draft.customFields.map((each) => {
      const { options, ...rest } = entry(definitionFields(each), each);
      return {
        ...rest,
        options:
          options &&
          String(options)
            .split("\n")
            .filter((line) => line.trim()),
      };
    }),
  };

  async function save() {
    const latest = await callTool<Entity>("get_model_type", { modelTypeId });
    const isCurrent = latest.version === version;
    if (preview && isCurrent) return callTool("sync_model_type", { modelTypeId, structure, action: "sync" });
    setVersion(latest.version);
    setStale(!isCurrent);
    setPreview(await callTool<Preview>("sync_model_type", { modelTypeId, structure, action: "preview" }));
    return STAY;
  }

  return (
    <Submit verb={preview ? "Apply to all its items" : "Preview"} save={save}>
      {modelType.category !== "product" && (
        <Repeated
          title={t("Slots")}
          items={draft.requirements}
          blank={{ type: modelType.category === "piece" ? "product" : "piece", quantity: 1 }}
          onChange={(requirements) => edit({ requirements })}
        >
          {(values, set) => <Inputs fields={requirementFields(modelType, values)} values={values} onChange={set} />}
        </Repeated>
      )}
      <Repeated
        title={t("Fields")}
        items={draft.customFields}
        blank={{ type: "text" }}
        onChange={(customFields) => edit({ customFields })}
      >
        {(values, set) => <Inputs fields={definitionFields(values)} values={values} onChange={set} />}
      </Repeated>
      {isStale && (
        <Notice tone="warn">
          {t("Someone changed this record while you were editing it.")}{" "}
          {t("Applying replaces their slots and fields with yours.")}
        </Notice>
      )}
      {preview && <SyncPreview {...preview} />}
    </Submit>
  );
}

const Entry = ({ name, required, children }: (Requirement | FieldDefinition) & { children: React.ReactNode }) => (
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
