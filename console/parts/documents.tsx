import { Download, Pencil } from "lucide-react";
import { Link } from "react-router";
import { apiAddress } from "../api/client";
import { IfAllowed } from "../api/session";
import type { Document } from "../api/types";
import { recordField } from "../forms/fields";
import { Form } from "../forms/form";
import { Remove } from "../forms/submit";
import { fileSize } from "../text/format";
import { t } from "../text/translate";
import { Action } from "../ui/dialog";
import { Card, Notes } from "../ui/layout";
import { Paged } from "../ui/paged";
import { Attach } from "./uploads";

export const downloadAddress = (id: string) => apiAddress(`documents/${encodeURIComponent(id)}/content`);

export const isPhoto = ({ mediaType }: Pick<Document, "mediaType">) => mediaType.startsWith("image/");

export const ocrProgress = ({ done, total }: { done: number; total: number }) =>
  t("reading the scan: {0} of {1}", done, total);

const FIELDS = [
  { name: "name", required: true },
  recordField("entityId", ["machine", "composant", "piece", "product", "site"], {
    text: t("Attached to"),
    required: true,
  }),
];

export const EditDocument = ({ id, name, attachedTo }: Pick<Document, "id" | "name" | "attachedTo">) => (
  <Action tool="update_document" text={t("Rename or move")} on={name} Icon={Pencil}>
    <Form
      edits
      fields={FIELDS}
      initial={{ name, entityId: attachedTo }}
      save={(write, changed) => write.tool("update_document", { documentId: id, ...changed })}
    />
  </Action>
);

function Row({ document, withRecord }: { document: Document; withRecord: boolean }) {
  const { id, name, size, status, progress, attachedTo } = document;
  const isUnread = status === "unindexed" && !isPhoto(document);
  return (
    <li className="split">
      <div>
        <Link to={`/documents/${id}`}>{name}</Link>
        <Notes
          of={[
            withRecord && attachedTo.name,
            fileSize(size),
            isUnread && t("not searchable"),
            progress && ocrProgress(progress),
          ]}
        />
      </div>
      <div className="actions">
        <a className="button icon" href={downloadAddress(id)} aria-label={t("{0}: {1}", t("Download"), name)}>
          <Download />
        </a>
        <Remove tool="delete_document" args={{ documentId: id }} on={name} />
      </div>
    </li>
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
            {items.map((document) => (
              <Row key={document.id} document={document} withRecord={!entityId} />
            ))}
          </ul>
        )}
      </Paged>
      <IfAllowed tool="add_document">{entityId && <Attach entityId={entityId} />}</IfAllowed>
    </Card>
  </IfAllowed>
);
