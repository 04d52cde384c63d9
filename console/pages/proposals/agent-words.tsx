import { Download } from "lucide-react";
import { apiAddress } from "../../api/client";
import type { Proposal } from "../../api/types";
import { t } from "../../text/translate";
import { Card, Rows } from "../../ui/layout";

/** The diff names a new note, and only the arguments hold its text. A batch may add several. */
function notesIn(tool: unknown, args: unknown): { name: string; text: string }[] {
  const { name, text, steps } = Object(args);
  if (tool === "add_document") return [{ name: String(name), text: String(text) }];
  return Array.isArray(steps) ? steps.flatMap((step) => notesIn(step?.tool, step?.arguments)) : [];
}

const Content = ({ id, text }: { id: string; text: string }) => (
  <p>
    <a href={apiAddress(`proposals/${id}/content`)} download>
      <Download /> {text}
    </a>
  </p>
);

/** An agent may have been misled, so its words stay plain text, apart from what the server worked out. */
export function AgentWords({ proposal }: { proposal: Proposal }) {
  const { id, status, tool, reason, fileName, arguments: args } = proposal;
  const notes = notesIn(args === null ? null : tool, args);
  return (
    <Card title={t("In the agent’s own words")}>
      <small>{t("Millwright has not checked this. Decide on what would change.")}</small>
      {reason ? <blockquote className="said">{reason}</blockquote> : <p className="muted">{t("It gave no reason.")}</p>}
      <Rows of={notes}>
        {({ name, text }) => (
          <details open={notes.length === 1}>
            <summary>{t("Text of the note “{0}”", name)}</summary>
            <blockquote className="said">{text}</blockquote>
          </details>
        )}
      </Rows>
      {fileName !== null &&
        (status === "pending" ? (
          <Content id={id} text={t("Download its file, {0}", fileName)} />
        ) : (
          <p className="muted">{t("Its file, {0}, was kept here only while it was pending.", fileName)}</p>
        ))}
      {args === null ? (
        fileName === null && <Content id={id} text={t("Download its arguments, which are too long to show")} />
      ) : (
        <details>
          <summary>{t("Arguments of the call")}</summary>
          <pre className="said">{JSON.stringify(args, null, 2)}</pre>
        </details>
      )}
    </Card>
  );
}
