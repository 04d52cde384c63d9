import { type ReactNode, useId } from "react";
import { Link, NavLink } from "react-router";
import { addressOf } from "../api/kinds";
import { IfAllowed } from "../api/session";
import type { Brief } from "../api/types";

interface Titled {
  title: string;
  actions?: ReactNode;
  children: ReactNode;
}

export const PageFrame = ({
  title,
  above,
  below,
  actions,
  children,
}: Titled & { above?: ReactNode; below?: ReactNode }) => (
  <>
    <title>{`${title} · Millwright`}</title>
    <header className="page-head">
      <div>
        {above && <p className="muted">{above}</p>}
        <h1>{title}</h1>
        {below && <p className="muted">{below}</p>}
      </div>
      <div className="actions">{actions}</div>
    </header>
    {children}
  </>
);

export function Card({ title, actions, children }: Titled) {
  const id = useId();
  return (
    <section className="card" aria-labelledby={id}>
      <header>
        <h2 id={id}>{title}</h2>
        <div className="actions">{actions}</div>
      </header>
      {children}
    </section>
  );
}

export const Badge = ({
  tone = "",
  children,
}: {
  tone?: "" | "good" | "warn" | "bad" | "accent";
  children: ReactNode;
}) => <span className={`badge ${tone}`}>{children}</span>;

export const Reference = ({ children }: { children?: string | null }) =>
  children ? (
    <>
      {" "}
      <span className="reference">{children}</span>
    </>
  ) : null;

export const RecordLink = ({ to }: { to: Brief & { deleted?: boolean } }) => (
  <>
    {to.deleted ? <s>{to.name}</s> : <Link to={addressOf(to.id)}>{to.path ?? to.name}</Link>}
    <Reference>{to.reference}</Reference>
  </>
);

export const placeName = ({ name, path }: Pick<Brief, "name" | "path">) => path ?? name;

/** A small line of whichever facts there are. */
export const Notes = ({ of }: { of: (string | number | false | null | undefined)[] }) =>
  of.some(Boolean) && <small>{of.filter(Boolean).join(" · ")}</small>;

/** Figures with their names, side by side. */
export const Totals = ({ of }: { of: ([name: string, figure: string] | false)[] }) => (
  <Rows className="totals" of={of.filter((total) => total !== false)}>
    {([name, figure]) => (
      <>
        <small>{name}</small> <strong>{figure}</strong>
      </>
    )}
  </Rows>
);

export type Tab = [path: string, text: string, tool: string];

/** The sister pages of one subject. */
export const Tabs = ({ name, of }: { name: string; of: Tab[] }) => (
  <nav className="tabs" aria-label={name}>
    {of.map(([path, text, tool]) => (
      <IfAllowed key={path} tool={tool}>
        <NavLink to={path} end>
          {text}
        </NavLink>
      </IfAllowed>
    ))}
  </nav>
);

/** For rows that hold no state, and have no id of their own. */
export function Rows<Item>({
  of,
  className = "rows",
  children,
}: {
  of: Item[];
  className?: string;
  children: (item: Item) => ReactNode;
}) {
  return (
    <ul className={className}>
      {[...of.entries()].map(([place, item]) => (
        <li key={place}>{children(item)}</li>
      ))}
    </ul>
  );
}
