import { FIELDS, LOG_FIELDS } from "../../../src/inventory/sheets/fields";
import type { ColumnView } from "../../../src/inventory/sheets/outline";
import type { Values } from "../../api/client";
import { type Field, rowsIn } from "../../forms/fields";
import { Inputs } from "../../forms/inputs";
import { label, t } from "../../text/translate";
import { Card } from "../../ui/layout";
import { type Column, Table } from "../../ui/table";
import type { Holds } from "./settings";

/** What the person said that a column holds. */
export type Choice = { letter: string; field: string };

interface Choosing {
  as: Holds;
  choices: Choice[];
  onChange(choices: Choice[]): void;
}

const fieldsFor = (as: Holds): readonly string[] => (as === "interventions" ? LOG_FIELDS : FIELDS[as]);

/** With its "$", a letter is never taken for a header that reads the same. */
export const mapOf = (choices: Choice[]) =>
  Object.fromEntries(
    choices.flatMap(({ letter, field }) => (letter && field ? [[`$${letter.replace(/[\s$]/g, "")}`, field]] : [])),
  );

/** The fields whose names are the user's own, after a prefix, and what each prefix is called. */
const NAMED_FIELDS = { "field:": "customField", "nameplate:": "nameplate" };

export function Mapping({ as, columns, choices, onChange }: Choosing & { columns: ColumnView[] }) {
  const offered = fieldsFor(as);
  const isOffered = {
    "field:": as !== "interventions" && offered.includes("reference"),
    "nameplate:": offered.includes("serialNumber"),
  };
  const select = ({ letter, header, field: read }: ColumnView) => {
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
  const shown: Column<ColumnView>[] = [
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
export function MappingByLetter({ as, choices, onChange }: Choosing) {
  const fields: Field[] = [
    { name: "letter", text: t("Letter of the column") },
    { name: "field", text: t("Read as"), control: "choice", options: [...fieldsFor(as), "ignore"] },
  ];
  const blank = { letter: "", field: "" };
  const choiceIn = ({ letter, field }: Values) => ({
    letter: String(letter).trim().toUpperCase(),
    field: String(field),
  });
  return (
    <Card title={t("Columns")}>
      <Inputs
        fields={[
          { name: "choices", text: t("What they hold"), control: "list", rows: { fields: () => fields, blank } },
        ]}
        values={{ choices: choices.length > 0 ? choices : [blank] }}
        onChange={(values) => onChange(rowsIn(values.choices).map(choiceIn))}
      />
    </Card>
  );
}
