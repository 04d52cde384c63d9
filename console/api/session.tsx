import { createContext, type ReactNode, useContext } from "react";
import type { Session } from "./types";

export const SessionContext = createContext<Session>({ id: "", name: "", role: "", rights: "", tools: [] });

/** The server lists the tools that this person may run. */
export function useSession() {
  const session = useContext(SessionContext);
  const schemaOf = (tool: string) => session.tools.find(({ name }) => name === tool)?.inputSchema;
  // Some of a technician's tools take only part of what they take from others.
  const isTechnician = session.role === "ROLE_TECHNICIEN";
  return { ...session, schemaOf, isTechnician, can: (tool: string) => Boolean(schemaOf(tool)) };
}

export function IfAllowed({ tool, children }: { tool: string; children: ReactNode }) {
  return useSession().can(tool) ? children : null;
}
