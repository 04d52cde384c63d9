import type { Brief, Kind, Replies } from "../api/types";
import { recordField } from "../forms/fields";
import { PreviewForm } from "../forms/preview-form";
import { conflictInWords } from "../text/difference";
import { t } from "../text/translate";
import { Reference, Rows } from "../ui/layout";
import { More, Notice } from "../ui/states";
import { DryRun } from "./summary";

type Merged = Replies["merge_records"];

const Conflicts = ({ conflicts, conflictsTotal }: Merged) =>
  conflicts.length > 0 && (
    <Notice tone="warn">
      <strong>{t("Where the two disagree, the kept one wins:")}</strong>
      <Rows className="plain" of={conflicts}>
        {conflictInWords}
      </Rows>
      <More shown={conflicts.length} total={conflictsTotal} />
    </Notice>
  );

/** With `other`, it opens on its preview. */
export const MergeForm = ({ kind, kept, other }: { kind: Kind; kept: Brief; other?: Brief }) => (
  <PreviewForm<Merged>
    verb="Merge"
    above={
      <p>
        {t("Kept:")} <b>{kept.name}</b>
        <Reference>{kept.reference}</Reference>
        <small>
          {t(
            "The other’s uses, stock, suppliers and documents move to it. Its reference and its labels go on working.",
          )}
        </small>
      </p>
    }
    fields={[recordField("mergeIds", [kind], { text: t("The duplicate, which goes"), required: true })]}
    initial={{ mergeIds: other }}
    previewsAtOnce={other !== undefined}
    send={(write, { all }, dryRun) =>
      write.tool("merge_records", { keepId: kept.id, mergeIds: [all.mergeIds], dryRun })
    }
    show={(merged) => (
      <>
        <Conflicts {...merged} />
        <DryRun counts={t("Machines affected: {0}", merged.summary?.machinesAffected ?? 0)} {...merged} />
      </>
    )}
  />
);
