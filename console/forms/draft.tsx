import { useState } from "react";
import { ApiError, causesOf, type Values } from "../api/client";
import type { Fault } from "../text/causes";
import { useUnsaved } from "../ui/unsaved";
import { argumentsOf, changedArguments, type Field, faultsIn, placeOf } from "./fields";
import { FaultsContext, Inputs } from "./inputs";
import { rebased } from "./rebasing";
import { useSaving } from "./saving";

export interface DraftProps {
  fields: Field[] | ((values: Values) => Field[]);
  initial?: Values;
  /** Reads what `initial` would be now, for when someone else has changed it. */
  present?(): Promise<Values>;
  /** What else is wrong with the arguments. */
  check?(all: Values): Fault[];
}

export interface Typed {
  all: Values;
  changed: Values;
  /** The arguments as the form opened with them. */
  before: Values;
  /** As the controls hold them. */
  values: Values;
}

/** What is typed in a dialog's fields, until it is saved. */
export function useDraft({ fields, initial = {}, present, check }: DraftProps) {
  const [{ opened, values }, setDraft] = useState({ opened: initial, values: initial });
  const fieldsFor = (some: Values) => (typeof fields === "function" ? fields(some) : fields);
  const shown = fieldsFor(values);
  // What was sent without an answer may be stored, so putting the old value back is a change too.
  const [inDoubt, setInDoubt] = useState<string[]>([]);
  const all = argumentsOf(shown, values);
  const doubted = Object.fromEntries(Object.entries(all).filter(([name]) => inDoubt.includes(name)));
  const typed: Typed = {
    all,
    changed: { ...doubted, ...changedArguments(shown, opened, values) },
    before: argumentsOf(shown, opened),
    values,
  };
  const markSaved = useUnsaved(Object.keys(typed.changed).length > 0, "dialog");

  async function rebase(read: () => Promise<Values>) {
    const theirs = await read();
    setDraft(({ opened, values: mine }) => ({
      opened: theirs,
      values: rebased(fieldsFor(mine), { opened, mine, theirs }),
    }));
  }
  const saving = useSaving({
    values: all,
    rebase: present && (() => rebase(present)),
    onUnanswered: () => setInDoubt(Object.keys(typed.changed)),
  });

  /** Gives what was typed, or refuses it as the server would. */
  async function checked(): Promise<Typed> {
    const causes = [...faultsIn(shown, values), ...(check?.(typed.all) ?? [])];
    if (causes.length > 0) throw new ApiError("VALIDATION", "", 0, { causes });
    return typed;
  }

  const faults = causesOf(saving.error).map((cause) => ({ ...cause, argument: placeOf(shown, cause)?.path ?? "" }));
  const inputs = (
    <FaultsContext value={faults}>
      <Inputs fields={shown} values={values} onChange={(next) => setDraft({ opened, values: next })} />
    </FaultsContext>
  );
  return { fields: shown, typed, inputs, saving, checked, markSaved };
}
