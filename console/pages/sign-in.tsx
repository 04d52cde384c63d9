import { useMutation, useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { useLocation } from "react-router";
import type { SignInMethods } from "../../src/access/company-settings";
import { type ApiError, apiAddress, queryOf, readAgain, request, setSession } from "../api/client";
import type { Session } from "../api/types";
import mark from "../mark.svg";
import { label, t } from "../text/translate";
import { Dialog } from "../ui/dialog";
import { Loaded, Problem } from "../ui/states";
import { mayDiscard } from "../ui/unsaved";

const useMethods = () =>
  useQuery({ queryKey: ["session", "methods"], queryFn: () => request<SignInMethods>("GET", "session/methods") });

/** With a form open, it takes another tab, so that what was typed is kept. This one reads the session on return. */
function CompanyLink({ ended }: { ended?: Session }) {
  // The address must follow the page, which is where the person lands afterwards.
  useLocation();
  const address = apiAddress(`session/company?${queryOf({ from: location.href })}`);
  return (
    <a className="button primary" href={address} target={ended && "_blank"}>
      {t("Use your company account")}
    </a>
  );
}

function Credentials({ ended, children }: { ended?: Session; children: ReactNode }) {
  const methods = useMethods();
  const { mutate, error, isPending } = useMutation<void, ApiError, FormData>({
    async mutationFn(form) {
      setSession(await request<Session>("POST", "session", { profile: ended?.id, ...Object.fromEntries(form) }));
      readAgain();
    },
    // The password is among its variables.
    gcTime: 0,
  });
  return (
    <form
      className={ended ? "alone" : "card"}
      onSubmit={(event) => {
        event.preventDefault();
        if (!isPending) mutate(new FormData(event.currentTarget));
      }}
    >
      {children}
      <Loaded query={methods}>
        {({ company, passwords }) => (
          <>
            {company && <CompanyLink ended={ended} />}
            {passwords && (
              <>
                {company && <span className="muted">{t("Or with a password:")}</span>}
                {!ended && (
                  <label className="field">
                    {label("profile")}
                    <input name="profile" autoComplete="username" autoCapitalize="none" required />
                  </label>
                )}
                <label className="field">
                  {label("password")}
                  <input name="password" type="password" autoComplete="current-password" required />
                </label>
                {error && (
                  <Problem
                    error={error}
                    headline={error.code === "AUTH_REQUIRED" ? "Unknown profile or wrong password." : undefined}
                  />
                )}
                <button type="submit" className={company ? undefined : "primary"} aria-busy={isPending}>
                  {t("Sign in")}
                </button>
              </>
            )}
          </>
        )}
      </Loaded>
    </form>
  );
}

export const SignIn = () => (
  <main className="sign-in">
    <title>{`${t("Sign in")} · Millwright`}</title>
    <Credentials>
      <img src={mark} alt="" />
      <h1>Millwright</h1>
      <p className="muted">{t("Your plant’s equipment, and what was done to it.")}</p>
    </Credentials>
  </main>
);

function SignInAgain({ ended, giveUp }: { ended: Session; giveUp: () => void }) {
  // A dialog gives the focus to a field only as it opens.
  if (!useMethods().isFetched) return null;
  return (
    <Dialog title={t("{0}: {1}", t("Sign in"), ended.name)} leave={() => mayDiscard() && giveUp()}>
      <Credentials ended={ended}>
        <p>{t("Your session has ended. What you typed is kept.")}</p>
      </Credentials>
    </Dialog>
  );
}

export const signInAgain = (ended: Session, giveUp: () => void) => <SignInAgain ended={ended} giveUp={giveUp} />;
