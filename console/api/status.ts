import { useQuery } from "@tanstack/react-query";
import { useEffect } from "react";
import { useLocation } from "react-router";
import type { Freeze } from "../../src/access/freeze";
import { readAgain, readSessionAgain, request } from "./client";
import { useSession } from "./session";

const POLL_MS = 20_000;

type Status = Freeze & { pendingProposals: number; rights: string };

const query = { queryKey: ["read", "status"], queryFn: () => request<Status>("GET", "session/status") };

/** For the shell alone. It reads the status at each page and at intervals, and the session again when rights change. */
export function useStatusWatch(): void {
  const { data, refetch } = useQuery({ ...query, refetchInterval: POLL_MS });
  const { pathname } = useLocation();
  // biome-ignore lint/correctness/useExhaustiveDependencies: each new page asks again
  useEffect(() => void refetch({ cancelRefetch: false }), [pathname, refetch]);
  const { rights } = useSession();
  const hasOtherRights = data !== undefined && data.rights !== rights;
  useEffect(() => {
    if (hasOtherRights) readSessionAgain().then(readAgain);
  }, [hasOtherRights]);
}

/** What waits for a person, and whether the tenant is frozen. It is also read again after a write, and on focus. */
export const useStatus = () => useQuery({ ...query, refetchOnMount: false }).data;
