// What was typed and not saved, wherever it is, so that nothing drops it without a question.
import { useLayoutEffect, useRef } from "react";
import { t } from "../text/translate";

/** A page's own form outlives a change of its filters. A dialog outlives nothing. */
type Place = "dialog" | "page";

const unsaved = new Map<object, Place>();

export const hasUnsaved = (place?: Place) => [...unsaved.values()].some((where) => where === (place ?? where));

export const mayDiscard = (place?: Place) => !hasUnsaved(place) || confirm(t("Discard what you typed?"));

/** Asks, and then forgets that there was any. */
export function giveUpUnsaved(): boolean {
  if (mayDiscard()) unsaved.clear();
  return unsaved.size === 0;
}

/** Gives a function that lifts the guard at once, for a save that goes on to another page. */
export function useUnsaved(isUnsaved: boolean, place: Place): () => void {
  const owner = useRef(null);
  useLayoutEffect(() => {
    if (isUnsaved) unsaved.set(owner, place);
    return () => void unsaved.delete(owner);
  }, [isUnsaved, place]);
  return () => void unsaved.delete(owner);
}

addEventListener("beforeunload", (event) => hasUnsaved() && event.preventDefault());
