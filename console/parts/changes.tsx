import { Bot, SquareTerminal, Undo2, User } from "lucide-react";
import { Link } from "react-router";
import { queryOf, type Values } from "../api/client";
import { useSession } from "../api/session";
import type { HistoryEntry } from "../api/types";
import { moment } from "../text/format";
import { label, t } from "../text/translate";
import { Action } from "../ui/dialog";
import { Badge, Rows } from "../ui/layout";
import { Paged } from "../ui/paged";
import { Diff } from "./diff";
import { Undo } from "./undo";

interface Selection {
  chosen: string[];
  choose(changeIds: string[]): void;
}

function Change({
  first,
  records,
  selection,
}: {
  first: HistoryEntry;
  records: HistoryEntry[];
  selection?: Selection;
}) {
  const { changeId, at, actor, actorKind, tool, reason, undoneBy, approvedBy, entityName } = first;
  const isAgent = actorKind === "token" || actorKind === "grant";
  const Icon = isAgent ? Bot : actorKind === "profile" ? User : SquareTerminal;
  const mayUndo = useSession().can("undo_change") && !undoneBy;
  return (
    <li className="change">
      <span className={isAgent ? "avatar agent" : "avatar"}>
        <Icon role="img" aria-label={label(actorKind)} />
      </span>
      <div>
        <Link className="actor" to={`/activity?${queryOf({ actor })}`}>
          {actor}
        </Link>{" "}
        {isAgent && <Badge tone="accent">{label(actorKind)}</Badge>}{" "}
        {approvedBy && <Badge tone="good">{t("Approved by {0}", approvedBy)}</Badge>}{" "}
        {undoneBy && <Badge>{t("Undone")}</Badge>}
        <small>
          <time dateTime={at}>{moment(at)}</time> <span>· {tool}</span>
        </small>
      </div>
      <div className="actions">
        {mayUndo && (
          <Action text={t("Undo")} on={entityName} Icon={Undo2} look="quiet">
            <Undo
              changeIds={[changeId]}
              after={() => selection?.choose(selection.chosen.filter((id) => id !== changeId))}
            />
          </Action>
        )}
        {mayUndo && selection && (
          <input
            type="checkbox"
            aria-label={t("{0}: {1}", t("Select"), entityName)}
            checked={selection.chosen.includes(changeId)}
            onChange={({ target }) =>
              selection.choose(
                target.checked ? [...selection.chosen, changeId] : selection.chosen.filter((id) => id !== changeId),
              )
            }
          />
        )}
      </div>
      <div className="what">
        {reason && <p className="muted">{reason}</p>}
        <Rows className="records" of={records}>
          {(record) => <Diff record={record} />}
        </Rows>
      </div>
    </li>
  );
}

/** A history, with the records of one change together. */
export const Changes = ({
  selection,
  ...list
}: {
  tool: string;
  args: Values;
  name?: string;
  selection?: Selection;
}) => (
  <Paged<HistoryEntry> {...list} empty="No change to show.">
    {({ items }) => (
      <ul className="rows">
        {items
          .filter(({ changeId }, index) => changeId !== items[index - 1]?.changeId)
          .map((first) => (
            <Change
              key={first.changeId}
              first={first}
              records={items.filter(({ changeId }) => changeId === first.changeId)}
              selection={selection}
            />
          ))}
      </ul>
    )}
  </Paged>
);
