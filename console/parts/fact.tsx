import type { Brief, Entity } from "../api/types";
import { amount, price } from "../text/format";
import { label } from "../text/translate";
import { RecordLink, Reference } from "../ui/layout";

/** One of a record's own fields, as a person reads it. */
export function Fact({ name, record }: { name: string; record: Entity }) {
  const value = record[name];
  if (value == null) return null;
  if (name === "prix") return price(record.prix) + (record.unit ? ` / ${record.unit}` : "");
  if (name === "meter") return amount(String(value));
  if (name === "reference") return <Reference>{record.reference}</Reference>;
  if (name === "category" || name === "status") return label(String(value));
  return typeof value === "object" ? <RecordLink to={value as Brief} /> : String(value);
}
