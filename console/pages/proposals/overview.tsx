import { Trash2 } from "lucide-react";
import type { Proposal } from "../../api/types";
import { moment } from "../../text/format";
import { label, t } from "../../text/translate";
import { Card, RecordLink, Reference, Rows } from "../../ui/layout";
import { Warnings } from "../../ui/states";
import { callerKind, effectOf, isDeleting, RISKS } from "./words";

const MACHINES_AT_FIRST = 5;
const WARNINGS_AT_FIRST = 3;

export function Overview({ proposal }: { proposal: Proposal }) {
  const { status, caller, createdAt, expiresAt, risks, tool, items, warnings, cautions } = proposal;
  const effect = <strong className="effect">{effectOf(proposal, items)}</strong>;
  return (
    <Card title={t(status === "pending" ? "What it would do" : "What was asked")}>
      {isDeleting(proposal) ? (
        <div className="notice bad">
          <Trash2 />
          <div>{effect}</div>
        </div>
      ) : (
        <p>{effect}</p>
      )}
      <Warnings warnings={warnings.slice(0, WARNINGS_AT_FIRST)} cautions={cautions} />
      {warnings.length > WARNINGS_AT_FIRST && (
        <details>
          <summary>{t("Other warnings: {0}", warnings.length - WARNINGS_AT_FIRST)}</summary>
          <Warnings warnings={warnings.slice(WARNINGS_AT_FIRST)} cautions={cautions.slice(WARNINGS_AT_FIRST)} />
        </details>
      )}
      <dl>
        <div>
          <dt>{t("Asked by")}</dt>
          <dd>
            <b>{caller.name}</b>
            <small>{callerKind(caller)}</small>
          </dd>
        </div>
        <div>
          <dt>{t("When")}</dt>
          <dd>
            {moment(createdAt)}
            {status === "pending" && <small>{t("Expires on {0}", moment(expiresAt))}</small>}
          </dd>
        </div>
        <div>
          <dt>{t("Why it is held")}</dt>
          <dd>{risks.map((risk) => t(RISKS[risk])).join(" ")}</dd>
        </div>
        <div>
          <dt>{label("tool")}</dt>
          <dd>
            <Reference>{tool}</Reference>
          </dd>
        </div>
      </dl>
    </Card>
  );
}

const MachineRows = ({ machines }: Pick<Proposal, "machines">) => (
  <Rows of={machines}>
    {({ id, name, reference, site }) => (
      <>
        {id ? <RecordLink to={{ id, name }} /> : name}
        <Reference>{reference}</Reference>
        <small>{site}</small>
      </>
    )}
  </Rows>
);

/** A long list is folded, or it would push the diff out of sight. */
export function Machines({ proposal: { machines, summary } }: { proposal: Proposal }) {
  if (summary.machinesAffected === 0) return null;
  const folded = machines.slice(MACHINES_AT_FIRST);
  const unlisted = summary.machinesAffected - machines.length;
  return (
    <Card title={t("Machines affected: {0}", summary.machinesAffected)}>
      <MachineRows machines={machines.slice(0, MACHINES_AT_FIRST)} />
      {folded.length > 0 && (
        <details>
          <summary>{t("Show {0} more", folded.length)}</summary>
          <MachineRows machines={folded} />
        </details>
      )}
      {unlisted > 0 && <small>{t("Not listed here: {0}", unlisted)}</small>}
    </Card>
  );
}
