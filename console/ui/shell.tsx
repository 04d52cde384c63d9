import { useMutation, useMutationState } from "@tanstack/react-query";
import {
  BookOpen,
  Check,
  History,
  House,
  Inbox,
  KeyRound,
  LogOut,
  type LucideIcon,
  Menu,
  Plug,
  ScrollText,
  Search,
  Upload,
  Users,
  Warehouse,
} from "lucide-react";
import { useEffect, useRef, useState } from "react";
import { Link, NavLink, Outlet, useLocation, useNavigate } from "react-router";
import { queryOf, request, setSession } from "../api/client";
import { KINDS, kinds } from "../api/kinds";
import { useSession } from "../api/session";
import { usePolledStatus } from "../api/status";
import mark from "../mark.svg";
import { FreezeSwitch, FrozenBanner } from "../parts/freeze";
import { amount } from "../text/format";
import { label, type Phrase, t } from "../text/translate";
import { Badge } from "./layout";
import { useAddress } from "./paged";
import { Problem } from "./states";

/** With the tools of which it takes one to see the page. */
type Place = [path: string, name: Phrase, Icon: LucideIcon, ...tools: string[]];

const EVERYDAY: Place[] = [
  ["", "Home", House],
  ["proposals", "Proposals", Inbox],
  ["activity", "Activity", History, "get_activity_log"],
  ["stock", "Stock", Warehouse, "list_stock"],
  ["docs", "Documentation", BookOpen, "list_docs", "list_documents"],
  ["import", "Import", Upload, "import_table"],
];
const INVENTORY = kinds.map((kind): Place => [KINDS[kind].path, KINDS[kind].plural, KINDS[kind].Icon, `list_${kind}s`]);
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

function SearchBox() {
  const navigate = useNavigate();
  const [{ q = "" }] = useAddress();
  return (
    <search>
      <form
        onSubmit={(event) => {
          event.preventDefault();
          navigate(`/search?${queryOf({ q: new FormData(event.currentTarget).get("q") })}`);
        }}
      >
        <Search />
        <input
          key={q}
          name="q"
          type="search"
          defaultValue={q}
          maxLength={200}
          aria-label={t("Search")}
          placeholder={t("Search parts, machines, manuals…")}
        />
      </form>
    </search>
  );
}

function PendingProposals() {
  const count = usePolledStatus()?.pendingProposals;
  return (
    <Link to="/proposals" className="button">
      <Inbox />
      <span>{t("Pending proposals")}</span>{" "}
      {count !== undefined && <Badge tone={count > 0 ? "warn" : ""}>{amount(count)}</Badge>}
    </Link>
  );
}

/** Says that a write went through, since its dialog is gone by then. */
function Saved() {
  const latest =
    useMutationState({
      filters: { mutationKey: ["save"], status: "success" },
      select: ({ mutationId }) => mutationId,
    }).at(-1) ?? 0;
  const [dismissed, dismiss] = useState(latest);
  useEffect(() => {
    const timer = setTimeout(() => dismiss((before) => Math.max(before, latest)), 2500);
    return () => clearTimeout(timer);
  }, [latest]);
  return (
    <div role="status">
      {latest > dismissed && (
        <p className="toast">
          <Check /> {t("Done")}
        </p>
      )}
    </div>
  );
}

export function Shell() {
  const { name, role, administers } = useSession();
  const { pathname, key } = useLocation();
  const [menuOpenAt, openMenuAt] = useState("");
  const isMenuOpen = menuOpenAt === key;
  const main = useRef<HTMLElement>(null);
  const signOut = useMutation({ mutationFn: () => request("DELETE", "session").then(() => setSession(null)) });
  // biome-ignore lint/correctness/useExhaustiveDependencies: a new page starts at its top, for the keyboard too
  useEffect(() => {
    main.current?.focus({ preventScroll: true });
    scrollTo(0, 0);
  }, [pathname]);

  return (
    <div className="shell">
      <header className="top">
        <button type="button" className="skip" onClick={() => main.current?.focus()}>
          {t("Skip to the content")}
        </button>
        <button
          type="button"
          className="menu icon"
          aria-label={t("Menu")}
          aria-expanded={isMenuOpen}
          onClick={() => openMenuAt(isMenuOpen ? "" : key)}
        >
          <Menu />
        </button>
        <Link to="/" className="brand" aria-label="Millwright">
          <img src={mark} alt="" />
          <span>Millwright</span>
        </Link>
        <SearchBox />
        <div className="watch">
          <PendingProposals />
          <FreezeSwitch />
        </div>
      </header>
      <nav className={isMenuOpen ? "open" : undefined}>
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
            onClick={() => signOut.mutate()}
          >
            <LogOut />
          </button>
        </div>
        {signOut.error && <Problem error={signOut.error} />}
      </nav>
      <main ref={main} tabIndex={-1}>
        <FrozenBanner />
        <Outlet key={pathname} />
      </main>
      <Saved />
    </div>
  );
}
