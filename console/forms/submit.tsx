import { Trash2 } from "lucide-react";
import type { ReactNode } from "react";
import { readAgain, type Values } from "../api/client";
import type { Writer } from "../api/writer";
import { type Phrase, t } from "../text/translate";
import { Action, useClose } from "../ui/dialog";
import { announce } from "../ui/toasts";
import { isRepeated } from "./buttons";
import { Refusal } from "./refusal";
import { type Saving, useSaving } from "./saving";

interface FrameProps {
  saving: Saving;
  submit(): void;
  verb: Phrase;
  look?: "primary" | "danger";
  disabled?: boolean;
  /** What answers the buttons. It stands with them, and so is always in view. */
  answer: ReactNode;
  otherButton?: ReactNode;
  children: ReactNode;
}

/** The inside of a dialog: a body that scrolls, above a footer that does not. */
export function Frame({ saving, submit, verb, look, disabled, answer, otherButton, children }: FrameProps) {
  const close = useClose();
  return (
    <form
      noValidate
      onSubmit={(event) => {
        event.preventDefault();
        submit();
      }}
    >
      {/* biome-ignore-start lint/a11y/noNoninteractiveTabindex: they scroll, by keyboard too */}
      <div className="body" tabIndex={0}>
        {children}
      </div>
      <footer>
        <div className="answer" tabIndex={0}>
          {answer}
        </div>
        {/* biome-ignore-end lint/a11y/noNoninteractiveTabindex: they scroll, by keyboard too */}
        <div className="actions">
          <button type="button" onClick={(click) => isRepeated(click) || close()}>
            {t("Cancel")}
          </button>
          <button
            type="submit"
            className={look}
            disabled={disabled || Boolean(saving.question)}
            aria-busy={saving.isPending}
            onClick={(click) => isRepeated(click) && click.preventDefault()}
          >
            {t(verb)}
          </button>
          {otherButton}
        </div>
      </footer>
    </form>
  );
}

export interface Ending<Reply> {
  /** Runs once it is saved, and its dialog is closed. */
  done?(reply: Reply): void;
  /** What to say in place of "Done". */
  said?(reply: Reply): string;
  /** The form has already shown what the reply's warnings would say. */
  hasWarned?: boolean;
  /** The page says what came of it. */
  isQuiet?: boolean;
}

export function useEnding<Reply>({ done, said, hasWarned, isQuiet }: Ending<Reply>) {
  const close = useClose();
  return (reply: Reply) => {
    close();
    if (!isQuiet) announce({ text: said?.(reply) ?? t("Done"), reply: hasWarned ? undefined : Object(reply) });
    done?.(reply);
    readAgain();
  };
}

interface SubmitProps<Reply> extends Ending<Reply> {
  save(write: Writer): Promise<Reply>;
  verb: Phrase;
  isDangerous?: boolean;
  disabled?: boolean;
  /** For one that shows a dry run: when that was made, and how to make it again. */
  seen?: string;
  rebase?(): Promise<unknown>;
  /** Why it cannot be done, which stands in place of any refusal. */
  answer?: ReactNode;
  children: ReactNode;
}

/** A dialog that asks to confirm a write. */
export function Submit<Reply>({
  save,
  verb,
  isDangerous,
  disabled,
  seen,
  rebase,
  answer,
  children,
  ...ending
}: SubmitProps<Reply>) {
  const saving = useSaving({ seen, rebase });
  const end = useEnding(ending);
  const send = (insists = false) => saving.attempt((write) => save(write).then(end), { insists });
  return (
    <Frame
      saving={saving}
      submit={() => send()}
      verb={verb}
      look={isDangerous ? "danger" : "primary"}
      disabled={disabled}
      answer={answer || <Refusal saving={saving} insist={() => send(true)} verb="Do it anyway" />}
    >
      {children}
    </Frame>
  );
}

export const CanBeUndone = () => <p>{t("You can undo this from the Activity page.")}</p>;

export const Remove = ({ tool, args, on }: { tool: string; args: Values; on: string }) => (
  <Action tool={tool} text={t("Remove")} on={on} Icon={Trash2} look="icon">
    <Submit verb="Remove" isDangerous save={(write) => write.tool(tool, args)}>
      <CanBeUndone />
    </Submit>
  </Action>
);
