import type { UseQueryResult } from "@tanstack/react-query";
import { ChevronLeft, ChevronRight } from "lucide-react";
import { type ReactNode, useEffect } from "react";
import { useSearchParams } from "react-router";
import { useTool, type Values, withoutBlanks } from "../api/client";
import type { Page } from "../api/types";
import { amount } from "../text/format";
import { type Phrase, t } from "../text/translate";
import { Empty, Loaded } from "./states";

/** Filters and page numbers stand in the address, so that it can be bookmarked. */
export function useAddress() {
  const [params, setParams] = useSearchParams();
  const values: Partial<Record<string, string>> = Object.fromEntries(params);
  const change = (changes: Values, replace = true) =>
    setParams(withoutBlanks({ ...values, ...changes }) as Record<string, string>, { replace });
  return [values, change] as const;
}

export function Pager({
  page,
  pageCount,
  total,
  go,
}: {
  page: number;
  pageCount: number;
  total?: string;
  go(page: number): void;
}) {
  if (pageCount <= 1) return null;
  return (
    <div className="pager">
      <span className="muted">
        {t("Page {0} of {1}", page, pageCount)}
        {total && ` · ${t("{0} in all", total)}`}
      </span>
      <button type="button" aria-label={t("Previous page")} disabled={page <= 1} onClick={() => go(page - 1)}>
        <ChevronLeft />
      </button>
      <button type="button" aria-label={t("Next page")} disabled={page >= pageCount} onClick={() => go(page + 1)}>
        <ChevronRight />
      </button>
    </div>
  );
}

/** `name` is the page number's in the address. */
export const usePage = (name = "page") => Number(useAddress()[0][name]) || 1;

interface PagesProps<Reply> {
  query: UseQueryResult<Reply>;
  empty: Phrase;
  name?: string;
  children(reply: Reply): ReactNode;
}

export function Pages<Reply extends Page<unknown>>({ query, empty, name = "page", children }: PagesProps<Reply>) {
  const [, change] = useAddress();
  const page = usePage(name);
  const isPastTheEnd = page > 1 && query.data?.page === page && query.data.items.length === 0;
  useEffect(() => {
    if (isPastTheEnd) change({ [name]: null });
  });
  return (
    <Loaded query={query}>
      {(reply) => (
        <>
          {reply.total === 0 ? <Empty>{t(empty)}</Empty> : children(reply)}
          <Pager
            {...reply}
            total={amount(reply.total) + (reply.totalIsLowerBound ? "+" : "")}
            go={(to) => change({ [name]: to }, false)}
          />
        </>
      )}
    </Loaded>
  );
}

type PagedProps<Reply> = Omit<PagesProps<Reply>, "query"> & { tool: string; args?: Values };

/** The pages of a tool's reply. */
export function Paged<Item, Extra = unknown>({ tool, args, ...rest }: PagedProps<Page<Item> & Extra>) {
  return <Pages {...rest} query={useTool<Page<Item> & Extra>(tool, { ...args, page: usePage(rest.name) })} />;
}
