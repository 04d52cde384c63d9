import { useQuery } from "@tanstack/react-query";
import type { Freeze } from "../../src/access/freeze";
import { request } from "./client";

const POLL_MS = 20_000;

type Status = Freeze & { pendingProposals: number };

const query = { queryKey: ["read", "status"], queryFn: () => request<Status>("GET", "session/status") };

/** Each observer with an interval would have a timer of its own, so only the shell polls. */
export const usePolledStatus = () => useQuery({ ...query, refetchInterval: POLL_MS }).data;

/** What waits for a person, and whether the tenant is frozen. It is also read again after a write, and on focus. */
export const useStatus = () => useQuery({ ...query, refetchOnMount: false }).data;
