import { isNumberField, PRICE_FIELDS, SUPPLY_FIELDS } from "../../../src/inventory/sheets/fields";
import { Diff } from "../../parts/diff";
import { amount, price, shown } from "../../text/format";
import { label, t } from "../../text/translate";
import { Card, Rows } from "../../ui/layout";
import type { Report } from "./report";

type SampleRow = NonNullable<Report["sample"]>["rows"][number];
type Cell = [name: string, value: string];

/** The field that a row's key comes from, where the two differ. */
const FIELD_OF: Record<string, string> = { places: "place", parentName: "parent", parent: "parentRow" };

function cellOf(field: string, value: unknown): Cell {
  const name = label(field);
  if (Array.isArray(value)) return [name, value.join(" / ")];
  if (PRICE_FIELDS.some((each) => each === field)) return [name, price(String(value))];
  if (isNumberField(field)) return [name, amount(String(value))];
  return [name, ["type", "status", "supplierRole"].includes(field) ? label(String(value)) : shown(value)];
}

function cellsOf({ row, constructeurs = [], fields, nameplate, link, ...own }: SampleRow): Cell[] {
  const supplied = constructeurs.flatMap((supply) =>
    Object.entries(SUPPLY_FIELDS).flatMap(([field, key]) => (supply[key] ? [cellOf(field, supply[key])] : [])),
  );
  return [
    ...Object.entries(own).map(([key, value]) => cellOf(FIELD_OF[key] ?? key, value)),
    ...Object.entries(link ?? {}).map(([key, value]) => cellOf(key, value)),
    ...supplied,
    // These names are the user's own, and so are never translated.
    ...Object.entries(fields ?? {}),
    ...Object.entries(nameplate ?? {}),
  ];
}

/** What a dry run made of the file, so that a misreading is seen before it is written. */
export function Sample({ sample, updated }: Report) {
  const { rows = [], updates = [] } = sample ?? {};
  return (
    <>
      {rows.length > 0 && (
        <Card title={t("The first rows, as understood")}>
          <Rows of={rows}>
            {(row) => (
              <>
                <b>{`${t("Row")} ${row.row}`}</b>
                <Rows of={cellsOf(row)} className="cells">
                  {([name, value]) => (
                    <>
                      <small>{name}</small> {value}
                    </>
                  )}
                </Rows>
              </>
            )}
          </Rows>
        </Card>
      )}
      {updates.length > 0 && (
        <Card title={t("What would change")}>
          <Rows of={updates}>{(record) => <Diff record={record} />}</Rows>
          {updated > updates.length && <small>{t("and {0} more", updated - updates.length)}</small>}
        </Card>
      )}
    </>
  );
}
