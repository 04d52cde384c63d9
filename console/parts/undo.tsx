import type { ReactNode } from "react";
import { ApiError, callTool, usePreview } from "../api/client";
import type { Replies } from "../api/types";
import { Submit } from "../forms/form";
import { t } from "../text/translate";
import { Rows } from "../ui/layout";
import { Empty, Loaded, Notice, Warnings } from "../ui/states";
import { Diff } from "./diff";

interface UndoProps {
  changeIds?: string[];
  /** In place of `changeIds`, all that one caller did. Nothing is previewed until `since` is chosen. */
  by?: { actor: string; since?: string };
  after?(): void;
  /** What chooses the changes. */
  children?: ReactNode;
}

/** For a caller's changes, finding none is an answer and no failure. */
const foundNothing = (error: Error | null) =>
  error instanceof ApiError && (error.code === "NOT_FOUND" || error.message.startsWith("Nothing to undo"));

/** Shows the dry run of an undo, and then does it. */
export function Undo({ changeIds, by, after, children }: UndoProps) {
  const args = by ?? { changeIds };
  const isChosen = !by || Boolean(by.since);
  const preview = usePreview(
    ["undo", args],
    () => callTool<Replies["undo_change"]>("undo_change", { ...args, dryRun: true }),
    isChosen,
  );
  const isEmpty = Boolean(by) && foundNothing(preview.error);
  return (
    <Submit verb="Confirm the undo" disabled={!preview.data} save={() => callTool("undo_change", args).then(after)}>
      {children}
      {isEmpty && <Empty>{t("It has no change to undo in this period.")}</Empty>}
      {isChosen && !isEmpty && (
        <Loaded query={preview}>
          {({ summary: { created, updated, deleted, machinesAffected, records, recordsTotal }, warnings }) => (
            <>
              <Notice>
                <strong>{t("Nothing has changed yet. This is what the undo would do.")}</strong>
                <p>
                  {t(
                    "Restored: {0} · Changed: {1} · Deleted: {2} · Machines affected: {3}",
                    created,
                    updated,
                    deleted,
                    machinesAffected,
                  )}
                </p>
              </Notice>
              <Warnings warnings={warnings} />
              <Rows of={records}>{(record) => <Diff record={record} />}</Rows>
              {recordsTotal && <small>{t("and {0} more", recordsTotal - records.length)}</small>}
            </>
          )}
        </Loaded>
      )}
    </Submit>
  );
}
