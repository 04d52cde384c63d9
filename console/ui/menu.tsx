import { useMutation } from "@tanstack/react-query";
import {
  BookOpen,
  History,
  House,
  Inbox,
  KeyRound,
  ListChecks,
  LogOut,
  type LucideIcon,
  Plug,
  QrCode,
  ScrollText,
  Stethoscope,
  Upload,
  Users,
  Warehouse,
  Wrench,
} from "lucide-react";
import { NavLink } from "react-router";
import { request, setSession } from "../api/client";
import { KINDS, kinds } from "../api/kinds";
import { useSession } from "../api/session";
import { label, type Phrase, t } from "../text/translate";
import { Problem } from "./states";
import { giveUpUnsaved } from "./unsaved";

/** With the tools of which it takes one to see the page. */
type Place = [path: string, name: Phrase, Icon: LucideIcon, ...tools: string[]];

const EVERYDAY: Place[] = [
  ["", "Home", House],
  ["troubleshoot", "Troubleshoot", Stethoscope, "troubleshoot"],
  ["repairs", "Repairs", Wrench, "list_interventions"],
  ["stock", "Stock", Warehouse, "list_stock"],
  ["docs", "Documentation", BookOpen, "list_docs", "list_documents"],
  ["proposals", "Proposals", Inbox],
  ["activity", "Activity", History, "get_activity_log"],
];
const INVENTORY: Place[] = [
  ...kinds.map((kind): Place => [KINDS[kind].path, KINDS[kind].plural, KINDS[kind].Icon, `list_${kind}s`]),
  ["checks", "Checks", ListChecks, "check_inventory"],
  ["labels", "Labels", QrCode, "list_machines", "list_stock"],
  ["import", "Import", Upload, "import_table"],
];
const ADMINISTRATION: Place[] = [
  ["admin/profiles", "Profiles", Users],
  ["admin/tokens", "Tokens and grants", KeyRound],
  ["admin/clients", "Assistants", Plug],
  ["admin/audit", "Audit", ScrollText],
];

function Places({ title, places }: { title?: Phrase; places: Place[] }) {
  const { can } = useSession();
  const open = places.filter(([, , , ...tools]) => tools.length === 0 || tools.some(can));
  return (
    <div>
      {title && open.length > 0 && <p>{t(title)}</p>}
      {open.map(([path, name, Icon]) => (
        <NavLink key={path} to={`/${path}`}>
          <Icon />
          {t(name)}
        </NavLink>
      ))}
    </div>
  );
}

export function Menu({ isOpen }: { isOpen: boolean }) {
  const { name, role, administers } = useSession();
  const signOut = useMutation({ mutationFn: () => request("DELETE", "session").then(() => setSession(null)) });
  return (
    <nav className={isOpen ? "places open" : "places"} aria-label={t("Menu")}>
      <Places places={EVERYDAY} />
      <Places title="Inventory" places={INVENTORY} />
      {administers && <Places title="Administration" places={ADMINISTRATION} />}
      <div className="who">
        <span>
          <strong>{name}</strong>
          <small>{label(role)}</small>
        </span>
        <button
          type="button"
          className="icon"
          aria-label={t("Sign out")}
          title={t("Sign out")}
          onClick={() => giveUpUnsaved() && signOut.mutate()}
        >
          <LogOut />
        </button>
      </div>
      {signOut.error && <Problem error={signOut.error} />}
    </nav>
  );
}
