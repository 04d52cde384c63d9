import { useRef, useState } from "react";
import { readAgain } from "../api/client";
import { isUnanswered, newKey, useWriterWith } from "../api/writer";
import { t } from "../text/translate";
import { DropZone } from "../ui/drop-zone";
import { Rows } from "../ui/layout";
import { Alert, whyOf } from "../ui/states";
import { announce } from "../ui/toasts";
import { useUnsaved } from "../ui/unsaved";

/** A file keeps its key, so that sending it again attaches it once. */
interface Upload {
  file: File;
  key: string;
  error?: Error;
}

/** Sends each file in turn, whatever became of those before it, and names those that failed. */
export function Attach({ entityId }: { entityId: string }) {
  const [waiting, setWaiting] = useState<Upload[]>([]);
  const [failed, setFailed] = useState<Upload[]>([]);
  const writerWith = useWriterWith();
  const queue = useRef(Promise.resolve());
  useUnsaved(waiting.length > 0, "page");

  async function sendOne(upload: Upload) {
    try {
      await writerWith(upload.key).upload("documents", upload.file, { entityId });
      announce({ text: t("Attached: {0}", upload.file.name) });
    } catch (error) {
      setFailed((others) => [...others, { ...upload, error: error as Error }]);
    }
    setWaiting((others) => others.filter((other) => other !== upload));
    readAgain();
  }

  function send(uploads: Upload[]) {
    setWaiting((others) => [...others, ...uploads]);
    for (const upload of uploads) queue.current = queue.current.then(() => sendOne(upload));
  }

  function sendAgain() {
    setFailed([]);
    send(failed);
  }

  const [sending] = waiting;
  const isInDoubt = failed.some(({ error }) => isUnanswered(error));
  return (
    <>
      {failed.length > 0 && (
        <Alert headline={t(isInDoubt ? "Perhaps not attached: {0}" : "Not attached: {0}", failed.length)}>
          <Rows className="plain" of={failed}>
            {({ file, error }) => t("{0}: {1}", file.name, error ? whyOf(error) : "")}
          </Rows>
          <div className="actions">
            <button type="button" onClick={sendAgain}>
              {t("Try again")}
            </button>
            <button type="button" onClick={() => setFailed([])}>
              {t("Dismiss")}
            </button>
          </div>
        </Alert>
      )}
      <DropZone
        multiple
        text={sending ? t("Sending {0}…", sending.file.name) : t("Drop manuals or photos here, or choose them")}
        take={(files) => send(files.map((file) => ({ file, key: newKey() })))}
      />
    </>
  );
}
