import { FIELDS, type Subject } from "../../../src/inventory/sheets/fields";
import type { Field } from "../../forms/fields";
import { Inputs, Repeated } from "../../forms/inputs";
import { label, t } from "../../text/translate";
import { Card } from "../../ui/layout";
import { type Column, Table } from "../../ui/table";
import type { Report } from "./report";

/** What the person said that a column holds. */
export type Choice = { letter: string; field: string };

interface Choosing {
  choices: Choice[];
  onChange(choices: Choice[]): void;
}

type SheetColumn = Report["columns"][number];

/** With its "$", a letter is never taken for a header that reads the same. */
export const mapOf = (choices: Choice[]) =>
  Object.fromEntries(
    choices.flatMap(({ letter, field }) => (letter && field ? [[`$${letter.replace(/[\s$]/g, "")}`, field]] : [])),
  );

/** The fields whose names are the user's own, after a prefix, and what each prefix is called. */
const NAMED_FIELDS = { "field:": "customField", "nameplate:": "nameplate" };

export function Mapping({ report: { columns, fields }, choices, onChange }: Choosing & { report: Report }) {
  const offered: readonly string[] = fields;
  const isOffered = { "field:": offered.includes("reference"), "nameplate:": offered.includes("serialNumber") };
  const select = ({ letter, header, field: read }: SheetColumn) => {
    const field = choices.findLast((choice) => choice.letter === letter)?.field || read || "ignore";
    const named = (["field:", "nameplate:"] as const).filter((prefix) => isOffered[prefix]);
    const others = choices.filter((choice) => choice.letter !== letter);
    return (
      <select
        aria-label={t("{0}: {1}", t("Read as"), header || letter)}
        value={field}
        onChange={({ target }) => onChange([...others, { letter, field: target.value }])}
      >
        <option value="ignore">{t("Leave out")}</option>
        {offered.map((name) => (
          <option key={name} value={name}>
            {label(name)}
          </option>
        ))}
        {named.map((prefix) => {
          const name = field.startsWith(prefix) ? field.slice(prefix.length) : header || letter;
          return (
            <option key={prefix} value={prefix + name}>
              {t("{0}: {1}", label(NAMED_FIELDS[prefix]), name)}
            </option>
          );
        })}
      </select>
    );
  };
  const shown: Column<SheetColumn>[] = [
    { header: t("Column"), cell: ({ letter, header }) => `${letter}${header && ` · ${header}`}` },
    { header: t("Example"), cell: ({ sample }) => sample },
    { header: t("Read as"), cell: select },
  ];
  return (
    <Card title={t("Columns")}>
      <Table rows={columns} columns={shown} />
      {offered.includes("place") && (
        <small>
          {t("Several columns can be places, such as a building and a line. They nest from left to right.")}
        </small>
      )}
    </Card>
  );
}

/** For a file that is refused before its columns are known. */
export function MappingByLetter({ as, choices, onChange }: Choosing & { as: Subject }) {
  const fields: Field[] = [
    { name: "letter", text: t("Letter of the column") },
    { name: "field", text: t("Read as"), control: "choice", options: [...FIELDS[as], "ignore"] },
  ];
  const blank = { letter: "", field: "" };
  return (
    <Card title={t("Columns")}>
      <Repeated title={t("What they hold")} items={choices.length > 0 ? choices : [blank]} {...{ blank, onChange }}>
        {(choice, set) => (
          <Inputs
            fields={fields}
            values={choice}
            onChange={({ letter, field }) => set({ letter: String(letter).trim().toUpperCase(), field: String(field) })}
          />
        )}
      </Repeated>
    </Card>
  );
}
