import { type LucideIcon, X } from "lucide-react";
import { createContext, type ReactNode, useContext, useEffect, useId, useLayoutEffect, useRef, useState } from "react";
import { useBlocker, useLocation, useNavigationType } from "react-router";
import { SessionContext, useSession } from "../api/session";
import type { Session } from "../api/types";
import { t } from "../text/translate";
import { SeenContext } from "./states";
import { hasUnsaved, mayDiscard } from "./unsaved";

/** The browser's own modal, which holds the focus and gives it back. It is open for as long as it is rendered. */
export function Dialog({ title, leave, children }: { title: string; leave(): void; children: ReactNode }) {
  const dialog = useRef<HTMLDialogElement>(null);
  const id = useId();
  useLayoutEffect(() => {
    const element = dialog.current;
    element?.showModal();
    element?.querySelector<HTMLElement>("input, select, textarea")?.focus();
    return () => element?.close();
  }, []);
  return (
    <dialog
      ref={dialog}
      aria-labelledby={id}
      onCancel={(event) => {
        event.preventDefault();
        leave();
      }}
      // A browser closes it at a second Escape, whatever the answer was.
      onClose={() => dialog.current?.showModal()}
    >
      <header>
        <h2 id={id}>{title}</h2>
        <button type="button" className="icon" aria-label={t("Close")} onClick={leave}>
          <X />
        </button>
      </header>
      {children}
    </dialog>
  );
}

interface Opened {
  title: string;
  content: ReactNode;
  seen?: string;
  /** Its fields come from the person's rights, and must not vanish with them. */
  session: Session;
}

const ShowContext = createContext((_opened?: Opened) => {});

const CloseContext = createContext(() => {});

/** Closes the dialog that it is used in, and no other: a slow save may end when another is open. */
export const useClose = () => useContext(CloseContext);

/**
 * Shows a dialog as it was when it opened, apart from the page: its form then outlives the row that it came from, and
 * knows what its person saw. It also asks before any move to another page drops what was typed.
 */
export function DialogHost({ children }: { children: ReactNode }) {
  const [opened, show] = useState<Opened>();
  useBlocker(({ currentLocation, nextLocation, historyAction }) => {
    const isSamePage = currentLocation.pathname === nextLocation.pathname;
    if (isSamePage && historyAction === "REPLACE") return false;
    if (!mayDiscard(isSamePage ? "dialog" : undefined)) return true;
    show(undefined);
    return false;
  });
  // The router cannot ask before an address that is typed by hand, so a form with something in it stays.
  const [location, way] = [useLocation(), useNavigationType()];
  // biome-ignore lint/correctness/useExhaustiveDependencies: only a move closes it
  useEffect(() => {
    if (way === "POP" && !hasUnsaved("dialog")) show(undefined);
  }, [location]);
  return (
    <ShowContext value={show}>
      {children}
      {opened && (
        <SeenContext value={opened.seen}>
          <CloseContext value={() => show((now) => (now === opened ? undefined : now))}>
            <Dialog key={opened.title} title={opened.title} leave={() => mayDiscard("dialog") && show(undefined)}>
              <SessionContext value={opened.session}>{opened.content}</SessionContext>
            </Dialog>
          </CloseContext>
        </SeenContext>
      )}
    </ShowContext>
  );
}

interface ActionProps {
  /** The button shows only to those who may run it. */
  tool?: string;
  text: string;
  /** What it acts on, to tell it from the same button on other rows. */
  on?: string;
  Icon?: LucideIcon;
  look?: "primary" | "quiet" | "icon" | "alarm";
  children: ReactNode;
}

/** A button, and what the dialog that it opens holds. */
export function Action({ tool, text, on, Icon, look, children }: ActionProps) {
  const [show, seen] = [useContext(ShowContext), useContext(SeenContext)];
  const session = useSession();
  if (tool && !session.can(tool)) return null;
  const title = on ? t("{0}: {1}", text, on) : text;
  return (
    <button
      type="button"
      className={look}
      aria-label={title}
      aria-haspopup="dialog"
      title={look === "icon" ? text : undefined}
      onClick={() => show({ title, content: children, seen, session })}
    >
      {Icon && <Icon />}
      {look !== "icon" && <span>{text}</span>}
    </button>
  );
}
