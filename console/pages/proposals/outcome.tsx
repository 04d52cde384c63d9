import { Link } from "react-router";
import { queryOf } from "../../api/client";
import { IfAllowed } from "../../api/session";
import type { Proposal } from "../../api/types";
import { moment } from "../../text/format";
import { t } from "../../text/translate";
import { Reference } from "../../ui/layout";
import { Notice, ServerWords } from "../../ui/states";

/** `cameSecond` says that this person's decision met one that was already made. */
export function Outcome({ proposal, cameSecond }: { proposal: Proposal; cameSecond: boolean }) {
  const { status, caller, decidedBy, decidedAt, expiresAt, changeId, comment, undoneBy } = proposal;
  const decided = [decidedBy ?? "", decidedAt ? moment(decidedAt) : ""];
  const sendAgain = <p>{t("Nothing was written. The agent can ask again.")}</p>;
  return (
    <>
      {cameSecond && (
        <Notice tone="warn">
          <strong>{t("{0} decided in the meantime, so your decision was not recorded.", decidedBy ?? "")}</strong>
        </Notice>
      )}
      {status === "applied" && (
        <Notice tone="good">
          <strong>{t("Approved by {0} on {1}, and applied.", ...decided)}</strong>
          {undoneBy && <p>{t("It has since been undone.")}</p>}
          <p>
            <IfAllowed tool="get_activity_log">
              <Link to={`/activity?${queryOf({ actor: caller.name })}`}>{t("See this agent’s changes")}</Link>
            </IfAllowed>
            <Reference>{changeId}</Reference>
          </p>
        </Notice>
      )}
      {status === "rejected" && (
        <Notice>
          <strong>{t("Rejected by {0} on {1}. Nothing was written.", ...decided)}</strong>
          {comment && <p className="typed">{t("“{0}”", comment)}</p>}
        </Notice>
      )}
      {status === "stale" && (
        <Notice tone="warn">
          <strong>
            {t("It could not be applied as shown: the data or the agent’s rights changed after it asked.")}
          </strong>
          {sendAgain}
          {comment && <ServerWords>{comment}</ServerWords>}
        </Notice>
      )}
      {status === "expired" && (
        <Notice tone="warn">
          <strong>{t("It expired on {0}, with no decision.", moment(expiresAt))}</strong>
          {sendAgain}
        </Notice>
      )}
    </>
  );
}
