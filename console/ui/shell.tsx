import { Inbox, MenuIcon, Search } from "lucide-react";
import { useEffect, useRef, useState } from "react";
import { Link, Outlet, ScrollRestoration, useLocation, useNavigate } from "react-router";
import { queryOf } from "../api/client";
import { useStatus, useStatusWatch } from "../api/status";
import mark from "../mark.svg";
import { FreezeSwitch, FrozenBanner } from "../parts/freeze";
import { amount } from "../text/format";
import { t } from "../text/translate";
import { DialogHost } from "./dialog";
import { Badge } from "./layout";
import { Menu } from "./menu";
import { useAddress } from "./paged";
import { Toasts } from "./toasts";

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
          placeholder={t("Search…")}
        />
      </form>
    </search>
  );
}

function PendingProposals() {
  const count = useStatus()?.pendingProposals;
  return (
    <Link to="/proposals" className="button">
      <Inbox />
      <span>{t("Pending proposals")}</span>{" "}
      {count !== undefined && <Badge tone={count > 0 ? "warn" : ""}>{amount(count)}</Badge>}
    </Link>
  );
}

export function Shell() {
  const { pathname, key } = useLocation();
  const [menuOpenAt, openMenuAt] = useState("");
  const isMenuOpen = menuOpenAt === key;
  const main = useRef<HTMLElement>(null);
  useStatusWatch();
  // biome-ignore lint/correctness/useExhaustiveDependencies: a new page starts at its top for the keyboard too
  useEffect(() => {
    main.current?.focus({ preventScroll: true });
  }, [pathname]);

  return (
    <DialogHost>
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
            <MenuIcon />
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
        <Menu isOpen={isMenuOpen} />
        <main ref={main} tabIndex={-1}>
          <FrozenBanner />
          <Outlet key={pathname} />
        </main>
      </div>
      <Toasts />
      <ScrollRestoration />
    </DialogHost>
  );
}
