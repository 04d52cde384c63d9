import { type ReactNode, useState } from "react";
import { t } from "../text/translate";

/** The ids that are ticked in a list, on any of its pages. Other filters make another list, with nothing ticked. */
export function useSelection(filters: object) {
  const list = JSON.stringify(filters);
  const [ticked, setTicked] = useState({ list, ids: [] as string[] });
  const ids = ticked.list === list ? ticked.ids : [];
  function set(some: string[], isTicked: boolean) {
    const others = ids.filter((id) => !some.includes(id));
    setTicked({ list, ids: isTicked ? [...others, ...some] : others });
  }
  return { ids, set, clear: () => setTicked({ list, ids: [] }) };
}

export type Selection = ReturnType<typeof useSelection>;

export const Tick = ({ selection, id, name }: { selection: Selection; id: string; name: string }) => (
  <input
    type="checkbox"
    aria-label={t("{0}: {1}", t("Select"), name)}
    checked={selection.ids.includes(id)}
    onChange={({ target }) => selection.set([id], target.checked)}
  />
);

export const TickAll = ({ selection, ids }: { selection: Selection; ids: string[] }) => (
  <label className="check">
    <input
      type="checkbox"
      checked={ids.length > 0 && ids.every((id) => selection.ids.includes(id))}
      onChange={({ target }) => selection.set(ids, target.checked)}
    />
    {t("Select all on this page")}
  </label>
);

export const SelectionBar = ({ selection, children }: { selection: Selection; children: ReactNode }) =>
  selection.ids.length > 0 && (
    <div className="selection">
      <span>{t("Selected: {0}", selection.ids.length)}</span>
      <button type="button" onClick={selection.clear}>
        {t("Clear")}
      </button>
      {children}
    </div>
  );
