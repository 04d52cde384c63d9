import { Plus, Trash2 } from "lucide-react";
import { type ReactNode, useId } from "react";
import type { Values } from "../api/client";
import type { Brief } from "../api/types";
import { label, t } from "../text/translate";
import { Rows } from "../ui/layout";
import type { Field } from "./fields";
import { Picker } from "./picker";

interface InputProps {
  field: Field;
  value: unknown;
  onChange(value: unknown): void;
}

function Control({ field, value, onChange, id }: InputProps & { id: string }) {
  const { control, required, options = [], blank = "", labelOf = label } = field;
  if (control === "record") return <Picker id={id} field={field} value={value as Brief | null} onChange={onChange} />;
  const shared = {
    id,
    required,
    value: String(value ?? ""),
    onChange: ({ target }: { target: { value: string } }) => onChange(target.value),
  };
  if (control === "long") return <textarea {...shared} rows={3} />;
  if (control === "number")
    return <input {...shared} autoComplete="off" inputMode={field.name === "delta" ? "text" : "decimal"} />;
  if (control !== "choice")
    return <input {...shared} type={control} autoComplete={control === "password" ? "new-password" : "off"} />;
  return (
    <select {...shared}>
      {!(required && value) && <option value="">{blank}</option>}
      {options.map((option) => (
        <option key={option} value={option}>
          {field.verbatim ? option : labelOf(option)}
        </option>
      ))}
    </select>
  );
}

const SUPPLY: Field[] = [
  { name: "constructeur", control: "record", kinds: ["constructeur"] },
  { name: "supplierReference" },
];

const SITE: Field = { name: "site", control: "record", kinds: ["site"], required: true };

const NO_RECORD: Brief = { id: "", name: "" };

function Input({ field, value, onChange }: InputProps) {
  const id = useId();
  const text = field.text ?? label(field.name.replace(/Id$/, ""));
  if (field.control === "check") {
    const box = (
      <label className="check">
        <input type="checkbox" checked={Boolean(value)} onChange={({ target }) => onChange(target.checked)} />
        {text}
      </label>
    );
    return field.hint ? (
      <div>
        {box}
        <small>{field.hint}</small>
      </div>
    ) : (
      box
    );
  }
  if (field.control === "sites")
    return (
      <Repeated title={text} hint={field.hint} items={(value ?? []) as Brief[]} blank={NO_RECORD} onChange={onChange}>
        {(site, set) => (
          <Input field={SITE} value={site} onChange={(chosen) => set((chosen as Brief | null) ?? NO_RECORD)} />
        )}
      </Repeated>
    );
  if (field.control === "suppliers")
    return (
      <Repeated title={text} items={(value ?? []) as Brief[]} blank={NO_RECORD} onChange={onChange}>
        {(supply, set) => (
          <Inputs
            fields={SUPPLY}
            values={{ constructeur: supply, supplierReference: supply.reference }}
            onChange={({ constructeur, supplierReference }) =>
              set({ id: "", name: "", ...(constructeur as Brief | undefined), reference: supplierReference as string })
            }
          />
        )}
      </Repeated>
    );
  return (
    <div className={`field ${field.control ?? ""} ${field.required ? "required" : ""}`}>
      <label htmlFor={id} id={`${id}-label`}>
        {text}
      </label>
      <Control id={id} field={field} value={value} onChange={onChange} />
      {field.hint && <small>{field.hint}</small>}
    </div>
  );
}

export const Inputs = ({
  fields,
  values,
  onChange,
}: {
  fields: Field[];
  values: Values;
  onChange(values: Values): void;
}) => (
  <div className="fields">
    {fields.map((field) => (
      <Input
        key={field.name}
        field={field}
        value={values[field.name]}
        onChange={(value) => onChange({ ...values, [field.name]: value })}
      />
    ))}
  </div>
);

interface RepeatedProps<Item> {
  title: string;
  hint?: string;
  items: Item[];
  blank: Item;
  onChange(items: Item[]): void;
  children(item: Item, set: (item: Item) => void): ReactNode;
}

export function Repeated<Item>({ title, hint, items, blank, onChange, children }: RepeatedProps<Item>) {
  return (
    <fieldset>
      <legend>{title}</legend>
      {hint && <small>{hint}</small>}
      <Rows of={[...items.entries()]} className="repeated">
        {([place, item]) => (
          <>
            {children(item, (changed) => onChange(items.with(place, changed)))}
            <button
              type="button"
              className="icon"
              aria-label={t("Remove")}
              onClick={() => onChange(items.toSpliced(place, 1))}
            >
              <Trash2 />
            </button>
          </>
        )}
      </Rows>
      <button type="button" className="quiet" onClick={() => onChange([...items, blank])}>
        <Plus /> {t("Add")}
      </button>
    </fieldset>
  );
}
