import type { UseQueryResult } from "@tanstack/react-query";
import { CircleAlert, Inbox, Info, TriangleAlert } from "lucide-react";
import { createContext, type ReactNode, useEffect, useRef } from "react";
import { Link } from "react-router";
import { type ApiError, causesOf, lastChangeOf } from "../api/client";
import { type Fault, inWords } from "../text/causes";
import { language, type Phrase, t } from "../text/translate";
import { type Warned, warningsIn } from "../text/warnings";
import { PageFrame, Rows } from "./layout";

const HEADLINES: Record<string, Phrase> = {
  OFFLINE: "The server cannot be reached.",
  UNANSWERED: "No answer came, so this may or may not be saved. Send it again: it will not be done twice.",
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

/** Their headline does not say what is wrong. */
const VAGUE_CODES = ["VALIDATION", "CONFLICT", "INTERNAL"];

export const headlineOf = (error: Error) => t(HEADLINES[(error as ApiError).code] ?? "Something went wrong.");

export const whyOf = (error: Error) => causesOf(error).map(inWords).join(" ") || headlineOf(error);

/** An alert answers what the person just did, so it comes into view. */
export function Alert({ headline, children }: { headline: string; children?: ReactNode }) {
  const alert = useRef<HTMLDivElement>(null);
  useEffect(() => void alert.current?.scrollIntoView({ block: "nearest" }), []);
  return (
    <div ref={alert} role="alert" className="notice bad">
      <CircleAlert />
      <div>
        <strong>{headline}</strong>
        {children}
      </div>
    </div>
  );
}

/** The server's own message, which is written for programs, and in English. */
export const ServerWords = ({ children }: { children: string }) => (
  <details open={language === "en"}>
    <summary>{t("Technical details")}</summary>
    <p lang="en">{children}</p>
  </details>
);

interface ProblemProps {
  error: Error;
  headline?: Phrase;
  /** What the field at fault is called. */
  fieldOf?(cause: Fault): string | undefined;
  retry?(): void;
}

export function Problem({ error, headline, fieldOf, retry }: ProblemProps) {
  const causes = causesOf(error);
  const isVague = !headline && causes.length === 0 && VAGUE_CODES.includes((error as ApiError).code);
  function sentenceOf(cause: Fault): string {
    const field = fieldOf?.(cause);
    return field ? t("{0}: {1}", field, inWords(cause)) : inWords(cause);
  }
  return (
    <Alert headline={headline ? t(headline) : headlineOf(error)}>
      {causes.length > 0 && (
        <Rows className="plain" of={causes}>
          {sentenceOf}
        </Rows>
      )}
      {isVague && <ServerWords>{error.message}</ServerWords>}
      {retry && causes.length === 0 && (
        <button type="button" onClick={retry}>
          {t("Try again")}
        </button>
      )}
    </Alert>
  );
}

interface NoticeProps {
  children: ReactNode;
  tone?: "" | "warn" | "good";
  /** It answers what the person just did, so it is announced and comes into view. */
  isNews?: boolean;
}

export function Notice({ children, tone = "", isNews }: NoticeProps) {
  const notice = useRef<HTMLDivElement>(null);
  useEffect(() => {
    if (isNews) notice.current?.scrollIntoView({ block: "nearest" });
  }, [isNews]);
  return (
    <div ref={notice} role={isNews ? "status" : undefined} className={`notice ${tone}`}>
      {tone === "warn" ? <TriangleAlert /> : <Info />}
      <div>{children}</div>
    </div>
  );
}

export function Warnings(warned: Warned) {
  const warnings = warningsIn(warned);
  return (
    warnings.length > 0 && (
      <Notice tone="warn">
        {warnings.map(({ text, lang }) => (
          <p key={text} lang={lang}>
            {text}
          </p>
        ))}
      </Notice>
    )
  );
}

export const Empty = ({ children }: { children: ReactNode }) => (
  <div className="empty">
    <Inbox />
    <p>{children}</p>
  </div>
);

/** Says that a list was cut. */
export const More = ({ shown, total = shown }: { shown: number; total?: number }) =>
  total > shown && <small>{t("and {0} more", total - shown)}</small>;

export const Loading = () => (
  <div role="status" aria-label={t("Loading")} className="loading">
    <span />
    <span />
    <span />
  </div>
);

/** The plant's last change when what is on show was read. */
export const SeenContext = createContext<string | undefined>(undefined);

/** What was loaded stays on show when reading it again fails, unless it is gone or out of bounds. */
const shownData = <Data,>({ data, error }: UseQueryResult<Data>) =>
  [403, 404].includes((error as ApiError | null)?.status ?? 0) ? undefined : data;

interface LoadedProps<Data> {
  query: UseQueryResult<Data>;
  children(data: Data): ReactNode;
}

export function Loaded<Data>({ query, children }: LoadedProps<Data>) {
  const data = shownData(query);
  return (
    <>
      {query.error && <Problem error={query.error} retry={() => query.refetch()} />}
      {data === undefined ? (
        !query.error && <Loading />
      ) : (
        <SeenContext value={lastChangeOf(data)}>{children(data)}</SeenContext>
      )}
    </>
  );
}

/** For a page whose title is in what it loads, and which still needs one when that fails. */
export function LoadedPage<Data>({ above, ...loaded }: LoadedProps<Data> & { above?: ReactNode }) {
  if (!loaded.query.error || shownData(loaded.query) !== undefined) return <Loaded {...loaded} />;
  return (
    <PageFrame title={t("This page cannot be shown")} above={above}>
      <Loaded {...loaded} />
    </PageFrame>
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

export const Reload = () => (
  <button type="button" onClick={() => location.reload()}>
    {t("Reload the page")}
  </button>
);

/** Stands in for a page that failed to render, and leaves the menu working. */
export const BrokenPage = () => (
  <PageFrame title={t("Something went wrong.")}>
    <Alert headline={t("This page could not be shown.")}>
      <Reload />
    </Alert>
  </PageFrame>
);
