import { Bot, SquareTerminal, Undo2, User } from "lucide-react";
import type { ReactNode } from "react";
import { Link } from "react-router";
import { queryOf } from "../api/client";
import { useSession } from "../api/session";
import type { Change, HistoryEntry } from "../api/types";
import { moment } from "../text/format";
import { toolInWords } from "../text/tools";
import { label, t } from "../text/translate";
import { Action } from "../ui/dialog";
import { Badge, Rows } from "../ui/layout";
import { Paged } from "../ui/paged";
import { type Selection, Tick } from "../ui/selection";
import { Diff } from "./diff";
import { Undo } from "./undo";

type About = Pick<
  Change,
  "changeId" | "at" | "actor" | "actorKind" | "actorId" | "tool" | "reason" | "undoneBy" | "approvedBy"
>;

const isAgent = (actorKind?: string) => actorKind === "token" || actorKind === "grant";

/** A technician undoes only their own work, which includes that of their applications. */
export function useMayUndo(): (change: About) => boolean {
  const { can, isTechnician, id, name } = useSession();
  const isOwn = ({ actorId, actorKind, actor }: About) =>
    actorId === id || (actorKind === "grant" && actor.startsWith(`${name} (`));
  return (change) => can("undo_change") && !change.undoneBy && (!isTechnician || isOwn(change));
}

interface ChangeProps {
  change: About;
  /** What its buttons are told apart by. */
  name: string;
  selection?: Selection;
  children?: ReactNode;
}

export function ChangeRow({ change, name, selection, children }: ChangeProps) {
  const { changeId, at, actor, actorId, actorKind = "profile", tool, reason, undoneBy, approvedBy } = change;
  const Icon = isAgent(actorKind) ? Bot : actorKind === "profile" ? User : SquareTerminal;
  const mayUndo = useMayUndo()(change);
  return (
    <li className="change">
      <span className={isAgent(actorKind) ? "avatar agent" : "avatar"}>
        <Icon role="img" aria-label={label(actorKind)} />
      </span>
      <div>
        <Link className="actor" to={`/activity?${queryOf({ actor: actorId })}`}>
          {actor}
        </Link>{" "}
        {isAgent(actorKind) && <Badge tone="accent">{label(actorKind)}</Badge>}{" "}
        {approvedBy && <Badge tone="good">{t("Approved by {0}", approvedBy)}</Badge>}{" "}
        {undoneBy && <Badge>{t("Undone")}</Badge>}
        <small>
          <time dateTime={at}>{moment(at)}</time> · <span title={tool}>{toolInWords(tool)}</span>
        </small>
      </div>
      <div className="actions">
        {mayUndo && (
          <Action text={t("Undo")} on={name} Icon={Undo2} look="quiet">
            <Undo changeIds={[changeId]} after={selection?.clear} />
          </Action>
        )}
        {mayUndo && selection && <Tick selection={selection} id={changeId} name={name} />}
      </div>
      <div className="what">
        {reason && tool !== "undo_change" && <p className="muted">{reason}</p>}
        {children}
      </div>
    </li>
  );
}

/** One row a change, however many records it wrote. */
export const ChangeRows = ({ changes, selection }: { changes: Change[]; selection?: Selection }) => (
  <ul className="rows">
    {changes.map((change) => {
      const { changeId, records, count, created, updated, deleted, tool } = change;
      return (
        <ChangeRow
          key={changeId}
          change={change}
          name={records[0]?.entityName ?? toolInWords(tool)}
          selection={selection}
        >
          {count === 0 && <p className="muted">{t("No level or record changed.")}</p>}
          <Rows className="records" of={records}>
            {(record) => <Diff record={record} />}
          </Rows>
          {(count > records.length || records.some(({ diffTotal }) => diffTotal)) && (
            <p className="inline">
              <span className="muted">
                {t("Created: {0} · Changed: {1} · Deleted: {2}", created, updated, deleted)}
              </span>
              <Link to={`/activity/${changeId}`}>{t("See it whole")}</Link>
            </p>
          )}
        </ChangeRow>
      );
    })}
  </ul>
);

export const History = ({ entityId }: { entityId: string }) => (
  <Paged<HistoryEntry>
    tool="get_entity_history"
    args={{ entityId, limit: 5 }}
    name="history"
    empty="No change to show."
  >
    {({ items }) => (
      <ul className="rows">
        {items.map((entry) => (
          <ChangeRow key={entry.changeId + entry.entityId} change={entry} name={entry.entityName}>
            <Diff record={entry} />
          </ChangeRow>
        ))}
      </ul>
    )}
  </Paged>
);
