import { useContext, useEffect, useRef, useState } from "react";
import { causeIn, readAgain } from "../api/client";
import type { Cause } from "../api/types";
import { isUnanswered, newKey, useWriterWith, type Writer } from "../api/writer";
import { SeenContext, whyOf } from "../ui/states";
import { announce } from "../ui/toasts";

export type Clash = Cause & { code: "CHANGED_SINCE" };

interface Options {
  /** What the form holds. */
  values?: unknown;
  /** The plant's last change as the person knew it. By default, when what they opened the form from was read. */
  seen?: string;
  /** Brings the form up to date with other people's work, and keeps what was typed. */
  rebase?(): Promise<unknown>;
  onUnanswered?(): void;
}

interface Attempt {
  seen?: string;
  digest?: string;
  /** The person has read why the last attempt was stopped, and wants it all the same. */
  insists?: boolean;
}

/** All attempts at one save share a key, so a lost reply or a double tap writes nothing twice. */
export function useSaving({ values, seen, rebase, onUnanswered }: Options = {}) {
  const seenAtFirst = useContext(SeenContext);
  const writerWith = useWriterWith();
  const [key, seenSinceRebase, isSending] = [useRef(newKey()), useRef<string>(undefined), useRef(false)];
  /** What this form's earlier attempts turned out to have written, which is nobody else's work. */
  const ownChanges = useRef<string[]>([]);
  const isOnShow = useRef(true);
  useEffect(() => {
    isOnShow.current = true;
    return () => {
      isOnShow.current = false;
    };
  }, []);
  const [isPending, setPending] = useState(false);
  const [failure, setFailure] = useState<{ error: Error; typed?: string }>();
  /** It stays on show until the form is saved. */
  const [clash, setClash] = useState<Clash>();

  // Noted at this render and not at the refusal, since a rebase changes the values in between.
  const typed = JSON.stringify(values ?? null);
  if (failure && failure.typed === undefined) setFailure({ ...failure, typed });
  const question = causeIn(failure?.error, "CHANGED_SINCE") ?? causeIn(failure?.error, "KEY_REUSED");

  async function fail(error: Error) {
    if (!isOnShow.current) return announce({ failure: whyOf(error) });
    if (isUnanswered(error)) onUnanswered?.();
    const met = causeIn(error, "CHANGED_SINCE");
    if (met) {
      setClash(met);
      const isRebased = await rebase?.().then(
        () => true,
        () => false,
      );
      if (isRebased) seenSinceRebase.current = met.lastChange;
    }
    setFailure({ error });
  }

  async function attempt(work: (write: Writer) => Promise<unknown>, { seen: known, digest, insists }: Attempt = {}) {
    if (isSending.current) return;
    isSending.current = true;
    setPending(true);
    setFailure(undefined);
    if (insists && question?.code === "KEY_REUSED") {
      key.current = newKey();
      if (question.changeId) ownChanges.current.push(question.changeId);
    }
    const accepted = insists && question?.code === "CHANGED_SINCE" ? question.lastChange : undefined;
    const lastSeen = accepted ?? known ?? seenSinceRebase.current ?? seen ?? seenAtFirst;
    const writer = writerWith(key.current, lastSeen && [lastSeen, ...ownChanges.current].join(), digest);
    await work(writer).catch(async (error: Error) => {
      await fail(error);
      // It may have been written, or someone else has.
      readAgain();
    });
    isSending.current = false;
    setPending(false);
  }

  /** For a form that stays on its page, and starts afresh. */
  function reset() {
    key.current = newKey();
    seenSinceRebase.current = undefined;
    setClash(undefined);
    setFailure(undefined);
  }

  return {
    attempt,
    reset,
    isPending,
    error: failure?.error,
    clash,
    /** Until it is answered, or the values change, a plain save does nothing. */
    question: failure?.typed === typed ? question?.code : undefined,
  };
}

export type Saving = ReturnType<typeof useSaving>;
