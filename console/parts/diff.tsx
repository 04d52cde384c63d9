import { ArrowRight } from "lucide-react";
import type { ChangedRecord, Difference } from "../api/types";
import { wordsOf } from "../text/difference";
import { label, t } from "../text/translate";
import { Badge, RecordLink, Rows } from "../ui/layout";
import { More } from "../ui/states";

function Line(difference: Difference) {
  const { isWhole, subject, was, is } = wordsOf(difference);
  const Whole = difference.after === null ? "del" : "ins";
  return (
    <>
      <span className="muted">{label(difference.field)}</span>
      {isWhole ? (
        <span>
          <Whole>
            {subject && <b>{subject}</b>}
            {subject && (was || is) && " · "}
            {was || is}
          </Whole>
        </span>
      ) : (
        <span>
          {subject && <b>{subject} </b>}
          {was && <del>{was}</del>}
          {was && is && <ArrowRight role="img" aria-label={t("becomes")} />}
          {is && <ins>{is}</ins>}
        </span>
      )}
    </>
  );
}

export const ACTION_TONES = { create: "good", update: "", delete: "bad" } as const;

/** The name of a record that comes or goes already stands above its lines. */
export const Lines = ({ action, diff }: { action: ChangedRecord["action"]; diff: Difference[] }) => (
  <Rows className="diff" of={diff.filter(({ field }) => action === "update" || field !== "name")}>
    {(difference) => <Line {...difference} />}
  </Rows>
);

export function Diff({ record: { action, entityId, entityName, diff = [], diffTotal } }: { record: ChangedRecord }) {
  return (
    <>
      <p>
        {action === "delete" ? <b>{entityName}</b> : <RecordLink to={{ id: entityId, name: entityName }} />}{" "}
        {action !== "update" && <Badge tone={ACTION_TONES[action]}>{label(action)}</Badge>}
      </p>
      <Lines action={action} diff={diff} />
      <More shown={diff.length} total={diffTotal} />
    </>
  );
}
