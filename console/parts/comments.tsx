import { Check, Plus } from "lucide-react";
import { callTool } from "../api/client";
import { IfAllowed } from "../api/session";
import type { RowOf } from "../api/types";
import { Form, Submit } from "../forms/form";
import { moment } from "../text/format";
import { t } from "../text/translate";
import { Action } from "../ui/dialog";
import { Badge, Card, RecordLink } from "../ui/layout";
import { Paged } from "../ui/paged";

type Comment = RowOf<"list_comments">;

/** Those of one record, or else the open ones of the whole plant. */
export function Comments({ entityId }: { entityId?: string }) {
  const add = entityId && (
    <Action tool="create_comment" text={t("Add a comment")} Icon={Plus} look="quiet">
      <Form
        fields={[{ name: "content", control: "long", required: true }]}
        save={(args) => callTool("create_comment", { entityId, ...args })}
      />
    </Action>
  );
  return (
    <IfAllowed tool="list_comments">
      <Card title={t(entityId ? "Comments" : "Open comments")} actions={add}>
        <Paged<Comment> tool="list_comments" name="comments" args={{ entityId, limit: 5 }} empty="No comment.">
          {({ items }) => (
            <ul className="rows">
              {items.map(({ id, content, author, createdAt, resolved, ...on }) => (
                <li key={id} className="split">
                  <div>
                    {!entityId && <RecordLink to={{ id: on.entityId, name: on.entityName }} />}
                    <p className="typed">{content}</p>
                    <small>
                      {author} · {moment(createdAt)}
                    </small>
                  </div>
                  {resolved ? (
                    <Badge tone="good">{t("Resolved")}</Badge>
                  ) : (
                    <Action tool="resolve_comment" text={t("Resolve")} Icon={Check} look="icon">
                      <Submit verb="Resolve" save={() => callTool("resolve_comment", { commentId: id })}>
                        <p className="typed">{content}</p>
                      </Submit>
                    </Action>
                  )}
                </li>
              ))}
            </ul>
          )}
        </Paged>
      </Card>
    </IfAllowed>
  );
}
