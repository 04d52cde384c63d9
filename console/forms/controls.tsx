import type { AriaAttributes, SyntheticEvent } from "react";
import type { Brief } from "../api/types";
import { label, language } from "../text/translate";
import { type Field, HALF_A_DATE } from "./fields";
import { Picker } from "./picker";

export interface ControlProps<Value = unknown> {
  field: Field;
  value: Value;
  onChange(value: Value): void;
  described: AriaAttributes & { id: string };
}

export const nameOfOption = ({ verbatim, labelOf = label }: Field, option: string) =>
  verbatim ? option : labelOf(option);

type DateEvent = SyntheticEvent<HTMLInputElement>;

/** No change event comes until a date is whole, so its control is also read after each key. */
function DateControl({ field, value, onChange, described }: ControlProps) {
  const read = ({ currentTarget: input }: DateEvent) => onChange(input.validity.badInput ? HALF_A_DATE : input.value);
  const isHalf = value === HALF_A_DATE;
  const readHalf = (event: DateEvent) => event.currentTarget.validity.badInput !== isHalf && read(event);
  return (
    <input
      {...described}
      type={field.control}
      autoComplete="off"
      value={isHalf ? "" : String(value ?? "")}
      onChange={read}
      onKeyUp={readHalf}
      onBlur={readHalf}
    />
  );
}

export function Control({ field, value, onChange, described }: ControlProps) {
  const { control, required, sign, options = [], blank = "" } = field;
  if (control === "date" || control === "datetime-local")
    return <DateControl {...{ field, value, onChange, described }} />;
  if (control === "record") return <Picker {...{ field, onChange, described }} value={value as Brief | null} />;
  const shared = {
    ...described,
    value: String(value ?? ""),
    onChange: ({ target }: { target: { value: string } }) => onChange(target.value),
  };
  if (control === "long") return <textarea {...shared} rows={3} />;
  if (control === "number")
    return (
      <input
        {...shared}
        value={language === "fr" ? shared.value.replace(/^([^,.]*)\.([^,.]*)$/, "$1,$2") : shared.value}
        autoComplete="off"
        inputMode={sign === "any" ? "text" : "decimal"}
        onFocus={({ target }) => target.select()}
      />
    );
  if (control === "choice")
    return (
      <select {...shared}>
        {!(required && value) && <option value="">{blank}</option>}
        {options.map((option) => (
          <option key={option} value={option}>
            {nameOfOption(field, option)}
          </option>
        ))}
      </select>
    );
  const suggestions = options.length > 0 ? `${described.id}-options` : undefined;
  return (
    <>
      <input
        {...shared}
        type={control}
        list={suggestions}
        autoComplete={control === "password" ? "new-password" : "off"}
      />
      {suggestions && (
        <datalist id={suggestions}>
          {options.map((option) => (
            <option key={option} value={option} />
          ))}
        </datalist>
      )}
    </>
  );
}
