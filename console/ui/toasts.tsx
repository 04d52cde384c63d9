import { Check, TriangleAlert, X } from "lucide-react";
import { useEffect, useState } from "react";
import { t } from "../text/translate";
import { type Warned, warningsIn } from "../text/warnings";

const SHOWN_MS = 4000;

interface Toast {
  text?: string;
  /** Why a save failed, once its form has been closed. It stays until it is dismissed. */
  failure?: string;
  /** With warnings, it stays until it is dismissed or a link is followed. */
  reply?: Warned;
}

let show: (toast: Toast) => void = () => {};

/** Says that a write went through, since its dialog is gone by then. */
export const announce = (toast: Toast) => show(toast);

export function Toasts() {
  const [toast, setToast] = useState<Toast>();
  const { text, failure, reply = {} } = toast ?? {};
  const warnings = warningsIn(reply);
  const stays = warnings.length > 0 || failure !== undefined;
  useEffect(() => {
    show = setToast;
  }, []);
  useEffect(() => {
    if (!toast || stays) return;
    const timer = setTimeout(() => setToast(undefined), SHOWN_MS);
    return () => clearTimeout(timer);
  }, [toast, stays]);
  const hasWarnings = warnings.length > 0;
  useEffect(() => {
    if (!hasWarnings) return;
    // Not at every change of page: a form that makes a record leads to it by itself.
    const dismissAtLink = ({ target }: MouseEvent) => (target as Element).closest("a[href]") && setToast(undefined);
    document.addEventListener("click", dismissAtLink);
    return () => document.removeEventListener("click", dismissAtLink);
  }, [hasWarnings]);
  return (
    <div role="status">
      {toast && (
        <div className={stays ? "toast stays" : "toast"}>
          {stays ? <TriangleAlert /> : <Check />}
          <div>
            {failure ? (
              <p>{t("The form that you closed could not be saved. {0}", failure)}</p>
            ) : (
              <p>{stays ? t("Saved, with a warning:") : text}</p>
            )}
            {warnings.map((warning) => (
              <p key={warning.text} lang={warning.lang}>
                {warning.text}
              </p>
            ))}
          </div>
          {stays && (
            <button type="button" className="icon" aria-label={t("Close")} onClick={() => setToast(undefined)}>
              <X />
            </button>
          )}
        </div>
      )}
    </div>
  );
}
