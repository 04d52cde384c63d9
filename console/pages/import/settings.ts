import { hasField, type Subject } from "../../../src/inventory/sheets/fields";
import { WORKBOOK_ENDINGS } from "../../../src/inventory/sheets/limits";
import { type Field, recordField } from "../../forms/fields";
import { t } from "../../text/translate";
import { ENCODINGS } from "./encoding";

export type Holds = Subject | "interventions";

export const isWorkbook = ({ name }: File) => WORKBOOK_ENDINGS.some((ending) => name.toLowerCase().endsWith(ending));

interface Choices {
  as: Holds;
  subjects: string[];
  /** A workbook's, once the server has opened it. */
  sheets: string[];
}

export function settingsFor(file: File, { as, subjects, sheets }: Choices): Field[] {
  const hint = t("For rows that name none");
  const all: (Field | false)[] = [
    { name: "as", control: "choice", options: subjects, required: true },
    isWorkbook(file)
      ? { name: "sheet", control: "choice", options: sheets, verbatim: true, blank: t("From the file") }
      : { name: "encoding", control: "choice", options: ENCODINGS, required: true },
    as !== "sites" && as !== "constructeurs" && recordField("site", ["site"], { hint }),
    (as === "bom" || as === "interventions") && recordField("machine", ["machine"], { hint }),
    { name: "decimal", control: "choice", options: ["point", "comma"], blank: t("From the file") },
    { name: "range", hint: t("Such as A1:F90") },
  ];
  return all.filter((field) => field !== false);
}

export function switchesFor(as: Holds): Field[] {
  if (as === "interventions") return [];
  const keepNewer: Field = {
    name: "keepNewer",
    control: "check",
    hint: t("For an export: writes only the cells that you changed in it"),
  };
  const types: Field = { name: "createModelTypes", control: "check", hint: t("Those that the rows name") };
  return hasField(as, "modelType") ? [keepNewer, types] : [keepNewer];
}
