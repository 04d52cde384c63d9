import type { UseQueryResult } from "@tanstack/react-query";
import { useRef } from "react";
import type { Difference, Proposal } from "../../api/types";
import { ACTION_TONES, Lines } from "../../parts/diff";
import { label, type Phrase, t } from "../../text/translate";
import { Badge, Card, RecordLink, Reference, Rows } from "../../ui/layout";
import { Pager, useAddress } from "../../ui/paged";
import { Loaded } from "../../ui/states";

type Entry = Proposal["items"][number];

const ACTIONS: Record<Entry["action"], Phrase> = { delete: "Deletion", update: "Change", create: "Creation" };

/** The server cuts a record with many lines into several entries. Only a page's first is left to go on. */
function joined(entries: Entry[]): Entry[] {
  const records: Entry[] = [];
  for (const entry of entries) {
    const last = records.at(-1);
    if (last && entry.continued) last.diff.push(...entry.diff);
    else records.push({ ...entry, diff: [...entry.diff] });
  }
  return records;
}

function isRelativeMovement({ field, after }: Difference): boolean {
  const { delta, counted } = Object(after);
  return field === "movement" && Boolean(delta) && counted === undefined;
}

const ChangedRecord = ({
  action,
  entityType,
  entityId,
  entityName,
  entityReference,
  entitySite,
  continued,
  diff,
}: Entry) => (
  <>
    <p>
      <Badge tone={ACTION_TONES[action]}>{t(ACTIONS[action])}</Badge> <span className="muted">{label(entityType)}</span>{" "}
      {entityId && action === "update" ? <RecordLink to={{ id: entityId, name: entityName }} /> : <b>{entityName}</b>}
      <Reference>{entityReference}</Reference> {continued && <span className="muted">{t("(continued)")}</span>}
      {entitySite && <span className="muted"> {entitySite}</span>}
    </p>
    <Lines action={action} diff={diff} />
    {action === "update" && diff.some(isRelativeMovement) && (
      <small>
        {t("The stock level is that of the time it was asked. The movement applies to the level at approval.")}
      </small>
    )}
  </>
);

export function Entries({ query }: { query: UseQueryResult<Proposal> }) {
  const [, change] = useAddress();
  const top = useRef<HTMLDivElement>(null);
  function go(page: number) {
    change({ page }, false);
    top.current?.scrollIntoView();
  }
  return (
    <div ref={top} className="entries">
      <Card title={t("Before and after")}>
        <Loaded query={query}>
          {({ items, page, pageCount }) => (
            <>
              <Rows of={joined(items)}>{(entry) => <ChangedRecord {...entry} />}</Rows>
              <Pager page={page} pageCount={pageCount} go={go} />
            </>
          )}
        </Loaded>
      </Card>
    </div>
  );
}
