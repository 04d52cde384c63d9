import { useQuery } from "@tanstack/react-query";
import { type ReactNode, useEffect, useState } from "react";
import { useLocation } from "react-router";
import { type ApiError, admitted, request } from "../api/client";
import { SessionContext } from "../api/session";
import type { Session } from "../api/types";
import { Loading, Problem } from "./states";
import { hasUnsaved } from "./unsaved";

const readSession = () =>
  request<Session>("GET", "session").then(admitted, (error: ApiError) => {
    if (error.status === 401) return null;
    throw error;
  });

const hasWorkInHand = () => hasUnsaved() || document.querySelector("dialog[open]") !== null;

interface SignedInProps {
  children: ReactNode;
  otherwise: ReactNode;
  /** Shown when the session ends over work in hand, which stays hidden until the same person is back. */
  again(ended: Session, giveUp: () => void): ReactNode;
}

export function SignedIn({ children, otherwise, again }: SignedInProps) {
  const { data: session, error, refetch } = useQuery({ queryKey: ["session"], queryFn: readSession });
  const [shown, show] = useState(session);
  if (session !== shown && (session || !hasWorkInHand())) show(session);

  const { pathname } = useLocation();
  // biome-ignore lint/correctness/useExhaustiveDependencies: leaving the page gives up its work
  useEffect(() => {
    if (session === null) show(null);
  }, [pathname]);

  if (shown === undefined)
    return <main className="sign-in">{error ? <Problem error={error} retry={refetch} /> : <Loading />}</main>;
  if (shown === null) return otherwise;
  return (
    <SessionContext key={shown.id} value={shown}>
      <div hidden={!session}>{children}</div>
      {!session && again(shown, () => show(null))}
    </SessionContext>
  );
}
