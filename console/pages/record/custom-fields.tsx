import { Pencil, Plus } from "lucide-react";
import type { Values } from "../../api/client";
import { useTool } from "../../api/reads";
import { IfAllowed, useSession } from "../../api/session";
import type { Entity, FieldDefinition, FieldValue, Page } from "../../api/types";
import type { Field } from "../../forms/fields";
import { Form } from "../../forms/form";
import { Remove } from "../../forms/submit";
import { isSameName, shown } from "../../text/format";
import { t } from "../../text/translate";
import { Action } from "../../ui/dialog";
import { Badge, Card } from "../../ui/layout";
import { Pager, useAddress } from "../../ui/paged";
import { Empty, Loaded, Loading } from "../../ui/states";

const CONTROLS = { text: undefined, number: "number", date: "date", boolean: "choice", select: "choice" } as const;

function valueField({ type = "text", options, unit }: Partial<FieldDefinition> = {}, current = ""): Field {
  return {
    name: "value",
    required: true,
    control: type === "text" && current.includes("\n") ? "long" : CONTROLS[type],
    sign: "any",
    verbatim: type === "select",
    options: type === "boolean" ? ["true", "false"] : options,
    hint: unit,
  };
}

interface RowProps {
  entityId: string;
  name: string;
  value?: FieldValue;
  definition?: FieldDefinition;
}

function Row({ entityId, name, value, definition }: RowProps) {
  // By its id, a field is still found once its model type has renamed it.
  const field = definition?.id ?? name;
  return (
    <li className="split">
      <div>
        <small>{name}</small>
        {value ? (
          <span className="typed">{shown(value.value, value.unit)}</span>
        ) : (
          <Badge tone={definition?.required ? "warn" : ""}>{t("Not filled in")}</Badge>
        )}
        {value?.free && definition && <Badge tone="warn">{t("Does not fit its field")}</Badge>}
      </div>
      <div className="actions">
        <Action tool="upsert_custom_field_values" text={t("Edit")} on={name} Icon={Pencil} look="icon">
          <Form
            edits
            hasWarned
            fields={[valueField(definition, String(value?.value))]}
            initial={{ value: String(value?.value ?? "") }}
            save={(write, typed) =>
              write.tool("upsert_custom_field_values", { entityId, fields: [{ name: field, ...typed }] })
            }
          />
        </Action>
        {value && <Remove tool="delete_custom_field_value" args={{ valueId: value.valueId }} on={name} />}
      </div>
    </li>
  );
}

function AddField({ entityId }: { entityId: string }) {
  const { data } = useTool<Page<FieldValue>>("list_custom_field_values", { entityId, limit: 100 });
  function fields({ name }: Values): Field[] {
    const same = data?.items.find((each) => isSameName(each.name, String(name ?? "")));
    const hint = same && t("This field exists. Saving replaces its value, {0}.", shown(same.value, same.unit));
    return [{ name: "name", required: true, hint }, valueField()];
  }
  return (
    <Form
      hasWarned
      fields={fields}
      save={(write, field) => write.tool("upsert_custom_field_values", { entityId, fields: [field] })}
    />
  );
}

function FieldValues({ item: { id, modelType } }: { item: Entity }) {
  const [{ fields: page }, change] = useAddress();
  const enabled = useSession().can("get_model_type") && Boolean(modelType);
  const type = useTool<Entity>("get_model_type", { modelTypeId: modelType?.id }, { enabled });
  const defined = (modelType && type.data?.structure?.customFields) || [];
  const values = useTool<Page<FieldValue>>("list_custom_field_values", { entityId: id, limit: 100, page });
  if (type.isLoading) return <Loading />;
  return (
    <Loaded query={values}>
      {({ items, total, ...paging }) => {
        const names = [...new Set([...(paging.pageCount > 1 ? [] : defined), ...items].map(({ name }) => name))];
        return (
          <>
            {names.length === 0 && <Empty>{t("No field.")}</Empty>}
            <ul className="rows">
              {names.map((name) => (
                <Row
                  key={name}
                  entityId={id}
                  name={name}
                  value={items.find((each) => each.name === name)}
                  definition={defined.find((each) => each.name === name)}
                />
              ))}
            </ul>
            <Pager {...paging} go={(fields) => change({ fields })} />
          </>
        );
      }}
    </Loaded>
  );
}

export function CustomFields({ item }: { item: Entity }) {
  const add = (
    <Action tool="upsert_custom_field_values" text={t("Add a field")} Icon={Plus} look="quiet">
      <AddField entityId={item.id} />
    </Action>
  );
  return (
    <IfAllowed tool="list_custom_field_values">
      <Card title={t("Fields")} actions={add}>
        <FieldValues item={item} />
      </Card>
    </IfAllowed>
  );
}
