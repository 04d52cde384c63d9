import { ArrowRight } from "lucide-react";
import type { ChangedRecord, Difference } from "../api/types";
import { price, shown } from "../text/format";
import { label, t } from "../text/translate";
import { Badge, RecordLink, Rows } from "../ui/layout";

function readable(name: string, value: unknown): string {
  if (name === "prix") return price(value as string);
  if (Array.isArray(value)) return value.join(", ");

  return ["type", "category", "status", "role"].includes(name) ? label(String(value)) : shown(value);
}

/** `of` is already said beside it. */
function side({ field, of }: Difference, value: unknown): string {
  if (value === null || typeof value !== "object") return value === null ? "" : readable(field, value);
  const details = Object.entries(value).filter(
    ([name, each]) => each !== null && each !== of && name !== "size" && !name.endsWith("Id"),
  );
  return details
    .map(([name, each]) => (name === "content" ? String(each) : `${label(name)} ${readable(name, each)}`))
    .join(" · ");
}

function Line(difference: Difference) {
  const { field, of, before, after } = difference;
  const [was, is] = [side(difference, before), side(difference, after)];
  const isWhole = before === null || after === null;
  // A whole comment would only repeat the start of it that names it.
  const subject = field === "comment" && isWhole && (was || is) ? undefined : of;
  return (
    <>
      <span className="muted">{label(field)}</span>
      <span>
        {subject && (was || is) && <b>{subject} </b>}
        {(was || after === null) && <del>{was || subject}</del>}
        {was && is && <ArrowRight role="img" aria-label={t("becomes")} />}
        {(is || before === null) && <ins>{is || subject}</ins>}
      </span>
    </>
  );
}

const TONES = { create: "good", update: "", delete: "bad" } as const;

export function Diff({ record: { action, entityId, entityName, diff = [], diffTotal } }: { record: ChangedRecord }) {
  return (
    <>
      <p>
        {action === "delete" ? <b>{entityName}</b> : <RecordLink to={{ id: entityId, name: entityName }} />}{" "}
        {action !== "update" && <Badge tone={TONES[action]}>{label(action)}</Badge>}
      </p>
      <Rows className="diff" of={diff.filter(({ field }) => action === "update" || field !== "name")}>
        {(difference) => <Line {...difference} />}
      </Rows>
      {diffTotal && <small>{t("and {0} more", diffTotal - diff.length)}</small>}
    </>
  );
}
