import { type ReactNode, useId } from "react";
import { Link } from "react-router";
import { addressOf } from "../api/kinds";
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

export const RecordLink = ({ to }: { to: Brief }) => (
  <>
    <Link to={addressOf(to.id)}>{to.path ?? to.name}</Link>
    <Reference>{to.reference}</Reference>
  </>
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
