import { Plus, Trash2 } from "lucide-react";
import { createContext, useContext, useEffect, useId, useRef, useState } from "react";
import type { Values } from "../api/client";
import { type Fault, inWords } from "../text/causes";
import { t } from "../text/translate";
import { Rows } from "../ui/layout";
import { Control, nameOfOption } from "./controls";
import { type Field, isBlank, rowsIn, textOf } from "./fields";

/** What is wrong in the form, each with the path of its field. */
export const FaultsContext = createContext<Fault[]>([]);

interface InputProps {
  field: Field;
  /** Such as `constructeurs[1].prix`. */
  path: string;
  value: unknown;
  onChange(value: unknown): void;
}

/** The first fault of a form brings its field into view. */
function FaultAt({ path, id }: { path: string; id?: string }) {
  const faults = useContext(FaultsContext);
  const own = faults.find(({ argument }) => argument === path);
  const isFirst = own !== undefined && own === faults.find(({ argument }) => argument);
  const message = useRef<HTMLElement>(null);
  useEffect(() => {
    if (isFirst) message.current?.parentElement?.scrollIntoView({ block: "nearest" });
  }, [isFirst]);
  return (
    own && (
      <small ref={message} id={id} className="fault">
        {inWords(own)}
      </small>
    )
  );
}

const Check = ({ text, isOn, set }: { text: string; isOn: boolean; set(isOn: boolean): void }) => (
  <label className="check">
    <input type="checkbox" checked={isOn} onChange={({ target }) => set(target.checked)} />
    {text}
  </label>
);

function Checks({ field, value, onChange }: InputProps) {
  const chosen = (value ?? []) as string[];
  const set = (option: string, isOn: boolean) =>
    onChange(isOn ? [...chosen, option] : chosen.filter((each) => each !== option));
  return (
    <fieldset>
      <legend>{textOf(field)}</legend>
      {field.options?.map((option) => (
        <Check
          key={option}
          text={nameOfOption(field, option)}
          isOn={chosen.includes(option)}
          set={(isOn) => set(option, isOn)}
        />
      ))}
    </fieldset>
  );
}

function List({ field, path, value, onChange }: InputProps) {
  const { fields = () => [], blank = {}, add = t("Add") } = field.rows ?? {};
  const rows = rowsIn(value);
  const list = useRef<HTMLFieldSetElement>(null);
  const [added, setAdded] = useState(0);
  useEffect(() => {
    if (added > 0) list.current?.querySelector<HTMLElement>(".repeated > li:last-child :is(input, select)")?.focus();
  }, [added]);
  function addRow() {
    onChange([...rows, blank]);
    setAdded(added + 1);
  }
  return (
    <fieldset ref={list}>
      <legend>{textOf(field)}</legend>
      {field.hint && <small>{field.hint}</small>}
      <Rows of={[...rows.entries()]} className="repeated">
        {([place, row]) => (
          <>
            <div>
              <Inputs
                fields={fields(row)}
                path={`${path}[${place}].`}
                values={row}
                onChange={(next) => onChange(rows.with(place, next))}
              />
              <FaultAt path={`${path}[${place}]`} />
            </div>
            <button
              type="button"
              className="icon"
              aria-label={t("Remove")}
              onClick={() => onChange(rows.toSpliced(place, 1))}
            >
              <Trash2 />
            </button>
          </>
        )}
      </Rows>
      <FaultAt path={path} />
      <button type="button" className="quiet" onClick={addRow}>
        <Plus /> {add}
      </button>
    </fieldset>
  );
}

function Input(props: InputProps) {
  const { field, path, value, onChange } = props;
  const id = useId();
  const isFaulty = useContext(FaultsContext).some(({ argument }) => argument === path);
  if (field.control === "hidden") return null;
  if (field.control === "list") return <List {...props} />;
  if (field.control === "checks") return <Checks {...props} />;
  const hint = field.hint && <small id={`${id}-hint`}>{field.hint}</small>;
  if (field.control === "check")
    return (
      <div className="tick">
        <Check text={textOf(field)} isOn={Boolean(value)} set={onChange} />
        {hint}
      </div>
    );
  const described = {
    id,
    "aria-invalid": isFaulty,
    "aria-required": field.required,
    "aria-describedby": isFaulty ? `${id}-fault` : field.hint && `${id}-hint`,
  };
  return (
    <div className={`field ${field.control === "long" ? "long" : ""} ${field.required ? "required" : ""}`}>
      <label htmlFor={id} id={`${id}-label`}>
        {textOf(field)}
      </label>
      <Control field={field} value={value} onChange={onChange} described={described} />
      <FaultAt path={path} id={`${id}-fault`} />
      {hint}
    </div>
  );
}

interface InputsProps {
  fields: Field[];
  values: Values;
  onChange(values: Values): void;
  path?: string;
}

export function Inputs({ fields, values, onChange, path = "" }: InputsProps) {
  const extras = fields.filter(({ isExtra }) => isExtra);
  const isFilled = ({ name, rows }: Field) => (rows ? rowsIn(values[name]).length > 0 : !isBlank(values[name]));
  const [opensAtOnce] = useState(() => extras.some(isFilled));
  const faults = useContext(FaultsContext);
  const hidesFault = extras.some(({ name }) => faults.some(({ argument }) => argument?.startsWith(path + name)));
  const grid = (some: Field[]) => (
    <div className="fields">
      {some.map((field) => (
        <Input
          key={field.name}
          field={field}
          path={path + field.name}
          value={values[field.name]}
          onChange={(value) => onChange({ ...values, [field.name]: value })}
        />
      ))}
    </div>
  );
  return (
    <>
      {grid(fields.filter(({ isExtra }) => !isExtra))}
      {extras.length > 0 && (
        <details open={opensAtOnce || hidesFault}>
          <summary>{t("More")}</summary>
          {grid(extras)}
        </details>
      )}
    </>
  );
}
