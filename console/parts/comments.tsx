import { Check, Plus } from "lucide-react";
import { useTool } from "../api/reads";
import { IfAllowed } from "../api/session";
import type { Page, RowOf } from "../api/types";
import { Form } from "../forms/form";
import { Submit } from "../forms/submit";
import { moment } from "../text/format";
import { t } from "../text/translate";
import { Action } from "../ui/dialog";
import { Card, Notes, RecordLink } from "../ui/layout";
import { Paged, Pages, usePage } from "../ui/paged";

export type Comment = RowOf<"list_comments">;

const SHOWN = 5;

export const AddComment = ({ entityId, look }: { entityId: string; look?: "quiet" }) => (
  <Action tool="create_comment" text={t("Add a comment")} Icon={Plus} look={look}>
    <Form
      fields={[{ name: "content", control: "long", required: true }]}
      save={(write, args) => write.tool("create_comment", { entityId, ...args })}
    />
  </Action>
);

const CommentRows = ({ comments, withRecords }: { comments: Comment[]; withRecords?: boolean }) => (
  <ul className="rows">
    {comments.map(({ id, content, author, createdAt, resolved, resolvedBy, entityId, entityName }) => (
      <li key={id} className="split">
        <div>
          {withRecords && <RecordLink to={{ id: entityId, name: entityName }} />}
          <p className="typed">{content}</p>
          <Notes of={[author, moment(createdAt), resolvedBy && t("resolved by {0}", resolvedBy)]} />
        </div>
        {!resolved && (
          <Action tool="resolve_comment" text={t("Resolve")} Icon={Check} look="icon">
            <Submit verb="Resolve" save={(write) => write.tool("resolve_comment", { commentId: id })}>
              <p className="typed">{content}</p>
            </Submit>
          </Action>
        )}
      </li>
    ))}
  </ul>
);

function Resolved({ entityId }: { entityId: string }) {
  const query = useTool<Page<Comment>>("list_comments", {
    entityId,
    resolved: true,
    limit: SHOWN,
    page: usePage("resolved"),
  });
  if (!query.data?.total) return null;
  return (
    <details>
      <summary>{t("Resolved: {0}", query.data.total)}</summary>
      <Pages query={query} name="resolved">
        {({ items }) => <CommentRows comments={items} />}
      </Pages>
    </details>
  );
}

/** The open ones of one record, or else of the whole plant. A record's resolved ones are folded beneath. */
export const Comments = ({ entityId }: { entityId?: string }) => (
  <IfAllowed tool="list_comments">
    <Card
      title={t(entityId ? "Comments" : "Open comments")}
      actions={entityId && <AddComment entityId={entityId} look="quiet" />}
    >
      <Paged<Comment>
        tool="list_comments"
        name="comments"
        args={{ entityId, resolved: false, limit: SHOWN }}
        empty="No open comment."
      >
        {({ items }) => <CommentRows comments={items} withRecords={!entityId} />}
      </Paged>
      {entityId && <Resolved entityId={entityId} />}
    </Card>
  </IfAllowed>
);
