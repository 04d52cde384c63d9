import type { Summary } from "../api/types";
import { t } from "../text/translate";
import type { Warned } from "../text/warnings";
import { Rows } from "../ui/layout";
import { More, Notice, Warnings } from "../ui/states";
import { Diff } from "./diff";

/** What a dry run would do, record by record. `counts` says how much in all. */
export const DryRun = ({ counts, summary, ...warned }: Warned & { counts: string; summary?: Summary }) => (
  <>
    <Notice>
      <strong>{t("Nothing has changed yet. This is what it would do.")}</strong>
      <p>{counts}</p>
    </Notice>
    <Warnings {...warned} />
    {summary && (
      <>
        <Rows of={summary.records}>{(record) => <Diff record={record} />}</Rows>
        <More shown={summary.records.length} total={summary.recordsTotal} />
      </>
    )}
  </>
);
