import { isNumberField, PRICE_FIELDS, SUPPLY_FIELDS } from "../../../src/inventory/sheets/fields";
import { Diff } from "../../parts/diff";
import { readable } from "../../text/difference";
import { amount, price } from "../../text/format";
import { label, t } from "../../text/translate";
import { Card, Rows } from "../../ui/layout";
import { More } from "../../ui/states";
import type { Report } from "./report";

type RecordRow = NonNullable<Extract<Report, { records: unknown }>["sample"]>["rows"][number];

/** A row of repairs has none of these, and only cells of its own. */
type SampleRow = Pick<RecordRow, "row" | "constructeurs" | "fields" | "nameplate" | "link">;
type Cell = [name: string, value: string];

/** The field that a row's key comes from, where the two differ. */
const FIELD_OF: Record<string, string> = { places: "place", parentName: "parent", parent: "parentRow", itemId: "item" };

function cellOf(field: string, value: unknown): Cell {
  const name = label(field);
  if (Array.isArray(value)) return [name, value.join(" / ")];
  if (PRICE_FIELDS.some((each) => each === field)) return [name, price(String(value))];
  if (isNumberField(field)) return [name, amount(String(value))];
  return [name, field === "supplierRole" ? label(String(value)) : readable(field, value)];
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
          <Rows<SampleRow> of={rows}>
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
          <More shown={updates.length} total={updated} />
        </Card>
      )}
    </>
  );
}
