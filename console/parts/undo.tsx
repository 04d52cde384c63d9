import { callTool, usePreview } from "../api/client";
import type { Replies } from "../api/types";
import { Submit } from "../forms/form";
import { t } from "../text/translate";
import { Rows } from "../ui/layout";
import { Loaded, Notice } from "../ui/states";
import { Diff } from "./diff";

/** Shows the dry run of an undo, and then does it. */
export function Undo({ changeIds, after }: { changeIds: string[]; after?(): void }) {
  const preview = usePreview(["undo", changeIds], () =>
    callTool<Replies["undo_change"]>("undo_change", { changeIds, dryRun: true }),
  );
  return (
    <Submit
      verb="Confirm the undo"
      disabled={!preview.data}
      save={() => callTool("undo_change", { changeIds }).then(after)}
    >
      <Loaded query={preview}>
        {({ summary: { created, updated, deleted, machinesAffected, records, recordsTotal }, warnings = [] }) => (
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
            {warnings.map((warning) => (
              <Notice key={warning} tone="warn">
                {warning}
              </Notice>
            ))}
            <Rows of={records}>{(record) => <Diff record={record} />}</Rows>
            {recordsTotal && <small>{t("and {0} more", recordsTotal - records.length)}</small>}
          </>
        )}
      </Loaded>
    </Submit>
  );
}
