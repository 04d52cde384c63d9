import type { UseQueryResult } from "@tanstack/react-query";
import { CircleAlert, Inbox, Info } from "lucide-react";
import type { ReactNode } from "react";
import { Link } from "react-router";
import type { ApiError } from "../api/client";
import { type Phrase, t } from "../text/translate";
import { PageFrame } from "./layout";

const HEADLINES: Record<string, Phrase> = {
  OFFLINE: "The server cannot be reached.",
  UNAVAILABLE: "The server is busy or unavailable. Try again in a moment.",
  AUTH_REQUIRED: "Your session had ended, so this was not done. Try again.",
  TOKEN_REVOKED: "This profile is disabled. Ask an administrator.",
  FORBIDDEN_ROLE: "You do not have the right to do this.",
  FORBIDDEN_TOOL: "You do not have the right to do this.",
  FORBIDDEN_PROJECT: "You do not have the right to do this.",
  FORBIDDEN_SITE: "This is outside the sites where you may write.",
  RATE_LIMIT: "Too many attempts. Try again in a minute.",
  VALIDATION: "Something here needs correcting.",
  INVALID_PATH: "This was not found.",
  NOT_FOUND: "This was not found.",
  CONFLICT: "This conflicts with other data.",
};

/** Messages end with advice for agents on which tool to call next. */
const forPeople = (message: string) =>
  message.replace(/(?<=\.) [^."]*\b(?:list|search|get)_[a-z_]+[^."]*\.$/, "").replace(/ \([a-z]\w*Id\)/, "");

export const Alert = ({ headline, children }: { headline: string; children: ReactNode }) => (
  <div role="alert" className="notice bad">
    <CircleAlert />
    <div>
      <strong>{headline}</strong>
      {children}
    </div>
  </div>
);

export function Problem({ error, headline, retry }: { error: Error; headline?: Phrase; retry?: () => void }) {
  return (
    <Alert headline={t(headline ?? HEADLINES[(error as ApiError).code] ?? "Something went wrong.")}>
      {!headline && <p lang="en">{forPeople(error.message)}</p>}
      {retry && (
        <button type="button" onClick={retry}>
          {t("Try again")}
        </button>
      )}
    </Alert>
  );
}

export const Notice = ({ children, tone = "" }: { children: ReactNode; tone?: "" | "warn" | "good" }) => (
  <div role="status" className={`notice ${tone}`}>
    <Info />
    <div>{children}</div>
  </div>
);

export const Warnings = ({ warnings = [] }: { warnings?: string[] }) =>
  warnings.map((warning) => (
    <Notice key={warning} tone="warn">
      <span lang="en">{warning}</span>
    </Notice>
  ));

export const Empty = ({ children }: { children: ReactNode }) => (
  <div className="empty">
    <Inbox />
    <p>{children}</p>
  </div>
);

export const Loading = () => (
  <div role="status" aria-label={t("Loading")} className="loading">
    <span />
    <span />
    <span />
  </div>
);

/** What was loaded stays on show when reading it again fails, unless it is gone or out of bounds. */
export function Loaded<Data>({
  query,
  children,
}: {
  query: UseQueryResult<Data>;
  children: (data: Data) => ReactNode;
}) {
  const isGone = [403, 404].includes((query.error as ApiError | null)?.status ?? 0);
  return (
    <>
      {query.error && <Problem error={query.error} retry={() => query.refetch()} />}
      {query.data === undefined || isGone ? !query.error && <Loading /> : children(query.data)}
    </>
  );
}

const DeadEnd = ({ title }: { title: Phrase }) => (
  <PageFrame title={t(title)}>
    <Empty>
      <Link to="/">{t("Home")}</Link>
    </Empty>
  </PageFrame>
);

export const NoSuchPage = () => <DeadEnd title="This was not found." />;

export const NotAllowed = () => <DeadEnd title="You do not have the right to do this." />;
