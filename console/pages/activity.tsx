import { useMutation } from "@tanstack/react-query";
import { Undo2 } from "lucide-react";
import { Link, useParams } from "react-router";
import type { Values } from "../api/client";
import { kinds } from "../api/kinds";
import { readPages, usePages } from "../api/reads";
import type { Change, GroupOf, HistoryEntry } from "../api/types";
import type { Field } from "../forms/fields";
import { Filters, useFilters } from "../forms/filters";
import { ChangeRow, ChangeRows, useMayUndo } from "../parts/changes";
import { Diff } from "../parts/diff";
import { Undo } from "../parts/undo";
import { toolInWords } from "../text/tools";
import { label, locale, t } from "../text/translate";
import { Action } from "../ui/dialog";
import { PageFrame, Rows } from "../ui/layout";
import { Paged, useAddress } from "../ui/paged";
import { type Selection, SelectionBar, TickAll, useSelection } from "../ui/selection";
import { Problem } from "../ui/states";

/** The most that one undo takes. */
const MOST_UNDONE = 500;
const MOST_ACTORS = 1000;

type Actor = Extract<GroupOf<"get_activity_log">, { lastAt: string }>;

const kindOfActor = (kind: string) => label(kind === "profile" ? "person" : kind);

/** A token and a person may have one name, so each is chosen by its id and shown with its kind. */
function useActorField(): Field {
  const actors = usePages<Actor>("get_activity_log", { groupBy: "actor" }, MOST_ACTORS).data?.items ?? [];
  const [{ actor: chosen }] = useAddress();
  const named = actors.map(({ group, actorKind }) => ({
    id: group.id,
    text: `${group.name} · ${kindOfActor(actorKind)}`,
  }));
  named.sort((a, b) => a.text.localeCompare(b.text, locale, { numeric: true }));
  function labelOf(id: string): string {
    const { text = id } = named.find((actor) => actor.id === id) ?? {};
    return named.filter((actor) => actor.text === text).length > 1 ? `${text} (${id})` : text;
  }
  const options = [...new Set([...named.map(({ id }) => id), ...(chosen ? [chosen] : [])])];
  return { name: "actor", control: "choice", options, labelOf, blank: t("All") };
}

const FILTERS: Field[] = [
  { name: "entityType", control: "choice", options: kinds, blank: t("All") },
  { name: "since", control: "date" },
  { name: "until", control: "date" },
];

function SelectAll({
  args,
  shown,
  total,
  selection,
}: {
  args: Values;
  shown: Change[];
  total: number;
  selection: Selection;
}) {
  const mayUndo = useMayUndo();
  const idsOf = (changes: Change[]) => changes.filter(mayUndo).map(({ changeId }) => changeId);
  const all = useMutation({
    mutationFn: () => readPages<Change>("get_activity_log", args, MOST_UNDONE),
    onSuccess: ({ items }) => selection.set(idsOf(items), true),
  });
  if (idsOf(shown).length === 0) return null;
  return (
    <div className="inline">
      <TickAll selection={selection} ids={idsOf(shown)} />
      {total > shown.length && (
        <button type="button" className="quiet" aria-busy={all.isPending} onClick={() => all.mutate()}>
          {total > MOST_UNDONE ? t("Select the latest {0}", MOST_UNDONE) : t("Select all {0}", total)}
        </button>
      )}
      {all.error && <Problem error={all.error} />}
    </div>
  );
}

export function Activity() {
  const fields = [useActorField(), ...FILTERS];
  const args = { ...useFilters(fields), groupBy: "change" };
  const selection = useSelection(args);
  return (
    <PageFrame title={t("Activity")} below={t("Who or which agent changed what, newest first.")}>
      <div className="card">
        <Filters fields={fields} />
        <Paged<Change> tool="get_activity_log" args={args} empty="No change to show.">
          {({ items, total }) => (
            <>
              <SelectAll args={args} shown={items} total={total} selection={selection} />
              <ChangeRows changes={items} selection={selection} />
            </>
          )}
        </Paged>
      </div>
      <SelectionBar selection={selection}>
        <Action text={t("Undo the selection")} Icon={Undo2} look="primary">
          <Undo changeIds={selection.ids} after={selection.clear} />
        </Action>
      </SelectionBar>
    </PageFrame>
  );
}

export const ChangePage = () => (
  <PageFrame title={t("One change")} above={<Link to="/activity">{t("Activity")}</Link>}>
    <div className="card">
      <Paged<HistoryEntry> tool="get_activity_log" args={{ changeId: useParams().id }} empty="No change to show.">
        {({ items, items: [first] }) =>
          first && (
            <ul className="rows">
              <ChangeRow change={first} name={toolInWords(first.tool)}>
                <Rows className="records" of={items}>
                  {(record) => <Diff record={record} />}
                </Rows>
              </ChangeRow>
            </ul>
          )
        }
      </Paged>
    </div>
  </PageFrame>
);
