import { useMutation } from "@tanstack/react-query";
import { Download } from "lucide-react";
import { Link } from "react-router";
import { apiAddress, queries, upload } from "../api/client";
import { IfAllowed } from "../api/session";
import type { Document } from "../api/types";
import { Remove } from "../forms/form";
import { fileSize } from "../text/format";
import { t } from "../text/translate";
import { DropZone } from "../ui/drop-zone";
import { Card } from "../ui/layout";
import { Paged } from "../ui/paged";
import { Problem } from "../ui/states";

export const downloadAddress = (id: string) => apiAddress(`documents/${encodeURIComponent(id)}/content`);

export const ocrProgress = ({ done, total }: { done: number; total: number }) =>
  t("reading the scan: {0} of {1}", done, total);

function Attach({ entityId }: { entityId: string }) {
  const { mutate, error, isPending } = useMutation({
    mutationKey: ["save"],
    async mutationFn(files: File[]) {
      for (const file of files) await upload("documents", file, { entityId });
    },
    // The files before the one that failed are attached.
    onError: () => queries.invalidateQueries({ queryKey: ["read", "list_documents"] }),
  });
  return (
    <>
      {error && <Problem error={error} />}
      <DropZone
        multiple
        text={t(isPending ? "Sending…" : "Drop manuals or photos here, or choose them")}
        take={mutate}
      />
    </>
  );
}

export const Documents = ({ entityId }: { entityId?: string }) => (
  <IfAllowed tool="list_documents">
    <Card title={t("Attached documents")}>
      <Paged<Document>
        tool="list_documents"
        name="documents"
        args={{ entityId, limit: entityId ? 10 : 30 }}
        empty="No document."
      >
        {({ items }) => (
          <ul className="rows">
            {items.map(({ id, name, size, status, progress, attachedTo }) => (
              <li key={id} className="split">
                <div>
                  <Link to={`/documents/${id}`}>{name}</Link>
                  <small>
                    {[
                      !entityId && attachedTo.name,
                      fileSize(size),
                      status === "unindexed" && t("not searchable"),
                      progress && ocrProgress(progress),
                    ]
                      .filter(Boolean)
                      .join(" · ")}
                  </small>
                </div>
                <div className="actions">
                  <a className="button icon" href={downloadAddress(id)} aria-label={t("{0}: {1}", t("Download"), name)}>
                    <Download />
                  </a>
                  <Remove tool="delete_document" args={{ documentId: id }} on={name} />
                </div>
              </li>
            ))}
          </ul>
        )}
      </Paged>
      <IfAllowed tool="add_document">{entityId && <Attach entityId={entityId} />}</IfAllowed>
    </Card>
  </IfAllowed>
);
