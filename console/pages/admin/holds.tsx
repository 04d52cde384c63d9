import type { Hold } from "../../../src/core/caller";
import type { Values } from "../../api/client";
import type { Field } from "../../forms/fields";
import { label, t } from "../../text/translate";

export const HOLD: Field[] = [
  {
    name: "approval",
    control: "choice",
    options: ["never", "risky", "always"],
    required: true,
    hint: t("Which writes wait for a person. Risky ones delete, merge, replace or undo another’s change."),
  },
  {
    name: "maxRecords",
    control: "number",
    required: true,
    hint: t("Past this many records changed in an hour without approval, a write is risky too."),
  },
];

export const USUAL_MAX_RECORDS = 50;

/** Anything but digits goes as it was typed, for the server to refuse. As NaN it would go as null, which is no limit. */
export const withWholeNumbers = (values: Values): Values =>
  Object.fromEntries(
    Object.entries(values).map(([name, value]) => [
      name,
      ["rate", "maxRecords"].includes(name) && /^\d+$/.test(String(value)) ? Number(value) : value,
    ]),
  );

export const Approval = ({ approval, maxRecords }: Hold) => (
  <>
    {label(approval)}
    {approval === "risky" && <small>{t("Records an hour: {0}", maxRecords)}</small>}
  </>
);
