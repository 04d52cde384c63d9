import { type ReactNode, useEffect, useRef, useState } from "react";
import { causeIn, type Stamped } from "../api/client";
import type { Writer } from "../api/writer";
import { type Phrase, t } from "../text/translate";
import { DeliberateButton } from "./buttons";
import { type DraftProps, type Typed, useDraft } from "./draft";
import { isSame } from "./fields";
import { Refusal } from "./refusal";
import { type Ending, Frame, useEnding } from "./submit";

interface PreviewFormProps<Reply> extends DraftProps, Ending<Reply> {
  send(write: Writer, typed: Typed, dryRun: boolean): Promise<Stamped<Reply>>;
  show(preview: Reply): ReactNode;
  isPointless?(preview: Reply): boolean;
  verb: Phrase;
  /** For a form that opens already filled in. */
  previewsAtOnce?: boolean;
  above?: ReactNode;
}

/** After these, what was previewed is no longer what would be done. */
const VOIDING = ["CHANGED_SINCE", "KEY_REUSED", "PREVIEW_OUTDATED"] as const;

function Shown({ children }: { children: ReactNode }) {
  const preview = useRef<HTMLDivElement>(null);
  useEffect(() => void preview.current?.scrollIntoView({ block: "start" }), []);
  return (
    <div ref={preview} className="stack">
      {children}
    </div>
  );
}

/**
 * A form whose write is first shown as a dry run. Enter and the first button only ever preview. The second applies
 * what was shown, and the server refuses it if that has changed since.
 */
export function PreviewForm<Reply>({
  send,
  show,
  isPointless,
  verb,
  previewsAtOnce,
  above,
  ...rest
}: PreviewFormProps<Reply>) {
  const { fields, typed, inputs, saving, checked, markSaved } = useDraft(rest);
  const end = useEnding({ ...rest, hasWarned: true });
  const [last, setLast] = useState<{ of: Typed["all"]; reply: Stamped<Reply> & { digest?: string } }>();
  const preview = last && isSame(last.of, typed.all) ? last.reply : undefined;

  async function tryOut(write: Writer) {
    setLast(undefined);
    const given = await checked();
    setLast({ of: given.all, reply: await send(write, given, true) });
  }

  async function apply(write: Writer) {
    const reply = await send(write, typed, false).catch((error) => {
      if (VOIDING.some((code) => causeIn(error, code))) setLast(undefined);
      throw error;
    });
    markSaved();
    end(reply);
  }

  // biome-ignore lint/correctness/useExhaustiveDependencies: once, as it opens
  useEffect(() => {
    if (previewsAtOnce) saving.attempt(tryOut);
  }, []);

  const insist = () => saving.attempt(tryOut, { insists: true });
  const applying = preview && !isPointless?.(preview) && (
    <DeliberateButton
      className="primary"
      aria-busy={saving.isPending}
      onClick={() => saving.attempt(apply, { seen: preview.lastChange, digest: preview.digest })}
    >
      {t(verb)}
    </DeliberateButton>
  );
  return (
    <Frame
      saving={saving}
      submit={() => saving.attempt(tryOut, { seen: preview?.lastChange })}
      verb="Preview"
      look={applying ? undefined : "primary"}
      answer={<Refusal saving={saving} fields={fields} insist={insist} verb="Preview mine anyway" />}
      otherButton={applying}
    >
      {above}
      {inputs}
      {preview && <Shown>{show(preview)}</Shown>}
    </Frame>
  );
}
