import { type ReactNode, useState } from "react";
import { type ApiError, causeIn } from "../api/client";
import { readTool, useReadOnce } from "../api/reads";
import type { Cause, Replies } from "../api/types";
import { Submit } from "../forms/submit";
import { inWords } from "../text/causes";
import { moment } from "../text/format";
import { toolInWords } from "../text/tools";
import { t } from "../text/translate";
import { Notes, Rows } from "../ui/layout";
import { Alert, Empty, Loading, More, Notice, Problem } from "../ui/states";
import { DryRun } from "./summary";

interface UndoProps {
  changeIds?: string[];
  /** In place of `changeIds`, all that one caller did. Nothing is previewed until `since` is chosen. */
  by?: { actor: string; since?: string };
  after?(): void;
  /** What chooses the changes. */
  children?: ReactNode;
}

type Blockers = Cause & { code: "LATER_WORK" };

const Cited = ({ changes }: Pick<Blockers, "changes">) => (
  <Rows className="plain" of={changes}>
    {({ actor, at, tool }) => <Notes of={[toolInWords(tool), actor, moment(at)]} />}
  </Rows>
);

/** For a caller's changes, finding none is an answer and no failure. */
const foundNothing = (error: Error | null) =>
  (error as ApiError | null)?.code === "NOT_FOUND" || Boolean(causeIn(error, "NOTHING_TO_UNDO"));

/** Shows the dry run of an undo, and then does it. Later changes that stand in its way can be taken back with it. */
export function Undo({ changeIds = [], by, after, children }: UndoProps) {
  const [included, include] = useState<Blockers["changes"]>([]);
  const laterIds = included.map(({ changeId }) => changeId);
  // One caller's changes cannot be mixed with named ones, so those go first, in an undo of their own.
  const isOfCaller = by !== undefined && included.length === 0;
  const args = isOfCaller ? by : { changeIds: [...changeIds, ...laterIds] };
  const isChosen = !isOfCaller || Boolean(by.since);
  const dryRun = () => readTool<Replies["undo_change"]>("undo_change", { ...args, dryRun: true });
  const { data, error, refetch } = useReadOnce(["undo", args], dryRun, isChosen);
  const isEmpty = isOfCaller && foundNothing(error);
  const blockers = causeIn(error, "LATER_WORK");

  async function showBlockers(refusal: Error): Promise<never> {
    if (causeIn(refusal, "LATER_WORK")) await refetch();
    throw refusal;
  }

  const blocked = blockers && (
    <Alert headline={inWords(blockers)}>
      <Cited changes={blockers.changes} />
      <More shown={blockers.changes.length} total={blockers.total} />
      <button type="button" onClick={() => include([...included, ...blockers.changes])}>
        {t(by ? "Preview undoing these first" : "Include them in the undo")}
      </button>
    </Alert>
  );
  const { created = 0, updated = 0, deleted = 0, machinesAffected = 0 } = data?.summary ?? {};
  const counts = t(
    "Restored: {0} · Changed: {1} · Deleted: {2} · Machines affected: {3}",
    created,
    updated,
    deleted,
    machinesAffected,
  );
  return (
    <Submit
      key={laterIds.join()}
      verb="Confirm the undo"
      disabled={!data || Boolean(error)}
      seen={data?.lastChange}
      rebase={refetch}
      hasWarned
      save={(write) => write.tool("undo_change", args).catch(showBlockers)}
      done={after}
      answer={blocked || (error && !isEmpty && <Problem error={error} retry={refetch} />)}
    >
      {children}
      {included.length > 0 && (
        <Notice tone="warn">
          <strong>
            {t(
              by
                ? "This undoes only these later changes. Then undo the agent’s again."
                : "These later changes are undone too:",
            )}
          </strong>
          <Cited changes={included} />
        </Notice>
      )}
      {isEmpty && <Empty>{t("It has no change to undo in this period.")}</Empty>}
      {data && !error && <DryRun counts={counts} {...data} />}
      {isChosen && !data && !error && <Loading />}
      {error && !isEmpty && <p className="muted">{t("Nothing has been undone.")}</p>}
    </Submit>
  );
}
