import type { ReactNode } from "react";
import type { Values } from "../api/client";
import type { Writer } from "../api/writer";
import type { Phrase } from "../text/translate";
import { useClose } from "../ui/dialog";
import { type DraftProps, type Typed, useDraft } from "./draft";
import { Refusal } from "./refusal";
import { type Ending, Frame, useEnding } from "./submit";

interface FormProps<Reply> extends DraftProps, Ending<Reply> {
  save(write: Writer, args: Values, typed: Typed): Promise<Reply>;
  /** It edits something: `save` gets only what was changed, and is not called if nothing was. */
  edits?: boolean;
  verb?: Phrase;
  above?: ReactNode;
  children?: ReactNode | ((values: Values) => ReactNode);
}

/** The body of a dialog with fields. It closes once saved, and otherwise keeps what was typed. */
export function Form<Reply>({ save, edits, verb = "Save", above, children, ...rest }: FormProps<Reply>) {
  const {
    fields,
    typed: { values },
    inputs,
    saving,
    checked,
    markSaved,
  } = useDraft(rest);
  const [end, close] = [useEnding(rest), useClose()];

  async function write(writer: Writer) {
    const typed = await checked();
    if (edits && Object.keys(typed.changed).length === 0) return close();
    const reply = await save(writer, edits ? typed.changed : typed.all, typed);
    markSaved();
    end(reply);
  }

  return (
    <Frame
      saving={saving}
      submit={() => saving.attempt(write)}
      verb={verb}
      look="primary"
      answer={<Refusal saving={saving} fields={fields} insist={() => saving.attempt(write, { insists: true })} />}
    >
      {above}
      {inputs}
      {typeof children === "function" ? children(values) : children}
    </Frame>
  );
}
