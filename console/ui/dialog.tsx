import { type LucideIcon, X } from "lucide-react";
import { createContext, type ReactNode, useContext, useEffect, useId, useRef, useState } from "react";
import { useSession } from "../api/session";
import { t } from "../text/translate";

const CloseContext = createContext(() => {});

export const useClose = () => useContext(CloseContext);

/** The browser's own modal, which holds the focus and gives it back. */
export function Dialog({ title, onClose, children }: { title: string; onClose(): void; children: ReactNode }) {
  const dialog = useRef<HTMLDialogElement>(null);
  const id = useId();
  const close = () => dialog.current?.close();
  const isTypedIn = useRef(false);
  const mayLeave = () => !isTypedIn.current || confirm(t("Discard what you typed?"));
  useEffect(() => {
    dialog.current?.showModal();
    dialog.current?.querySelector<HTMLElement>("input, select, textarea")?.focus();
  }, []);
  return (
    <dialog
      ref={dialog}
      aria-labelledby={id}
      onClose={onClose}
      onInput={() => {
        isTypedIn.current = true;
      }}
      onCancel={(event) => mayLeave() || event.preventDefault()}
    >
      <header>
        <h2 id={id}>{title}</h2>
        <button type="button" className="quiet" aria-label={t("Close")} onClick={() => mayLeave() && close()}>
          <X />
        </button>
      </header>
      <CloseContext value={close}>{children}</CloseContext>
    </dialog>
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

/** A button, and the dialog that it opens. */
export function Action({ tool, text, on, Icon, look, children }: ActionProps) {
  const [isOpen, setOpen] = useState(false);
  const { can } = useSession();
  if (tool && !can(tool)) return null;
  const title = on ? t("{0}: {1}", text, on) : text;
  return (
    <>
      <button
        type="button"
        className={look}
        aria-label={title}
        title={look === "icon" ? text : undefined}
        onClick={() => setOpen(true)}
      >
        {Icon && <Icon />}
        {look !== "icon" && <span>{text}</span>}
      </button>
      {isOpen && (
        <Dialog title={title} onClose={() => setOpen(false)}>
          {children}
        </Dialog>
      )}
    </>
  );
}
