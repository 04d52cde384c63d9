import type { UseQueryResult } from "@tanstack/react-query";
import { ChevronFirst, ChevronLast, ChevronLeft, ChevronRight, type LucideIcon } from "lucide-react";
import { type ReactNode, useEffect, useRef } from "react";
import { useSearchParams } from "react-router";
import { type Values, withoutBlanks } from "../api/client";
import { useTool } from "../api/reads";
import type { Page } from "../api/types";
import { amount } from "../text/format";
import { type Phrase, t } from "../text/translate";
import { Empty, Loaded } from "./states";

/** Filters and page numbers stand in the address, so that it can be bookmarked. */
export function useAddress() {
  const [params, setParams] = useSearchParams();
  const values: Partial<Record<string, string>> = Object.fromEntries(params);
  const change = (changes: Values, replace = true) =>
    setParams(withoutBlanks({ ...values, ...changes }) as Record<string, string>, {
      replace,
      preventScrollReset: true,
    });
  return [values, change] as const;
}

/** A list's next page is read from its start. */
export function showStartOf(control: Element | null): void {
  const list = control?.closest(".card");
  if (list && list.getBoundingClientRect().top < 0) list.scrollIntoView();
}

interface PagerProps {
  page: number;
  pageCount: number;
  total?: string;
  go(page: number): void;
}

export function Pager({ page, pageCount, total, go }: PagerProps) {
  const pager = useRef<HTMLDivElement>(null);
  if (pageCount <= 1) return null;
  function turnTo(wanted: number) {
    const to = Math.min(pageCount, Math.max(1, Math.trunc(wanted) || page));
    if (to === page) return;
    showStartOf(pager.current);
    go(to);
  }
  const button = (name: Phrase, Icon: LucideIcon, to: number) => (
    <button
      type="button"
      className="icon"
      aria-label={t(name)}
      disabled={to === page || to < 1 || to > pageCount}
      onClick={() => turnTo(to)}
    >
      <Icon />
    </button>
  );
  return (
    <div className="pager" ref={pager}>
      {total && <span className="muted">{t("{0} in all", total)}</span>}
      <div>
        {button("First page", ChevronFirst, 1)}
        {button("Previous page", ChevronLeft, page - 1)}
        <input
          key={page}
          aria-label={t("Page {0} of {1}", page, pageCount)}
          inputMode="numeric"
          enterKeyHint="go"
          defaultValue={page}
          onKeyDown={({ key, currentTarget }) => key === "Enter" && turnTo(Number(currentTarget.value))}
          onBlur={({ currentTarget }) => {
            currentTarget.value = String(page);
          }}
        />
        <span className="muted">/ {amount(pageCount)}</span>
        {button("Next page", ChevronRight, page + 1)}
        {button("Last page", ChevronLast, pageCount)}
      </div>
    </div>
  );
}

/** `name` is the page number's in the address. */
export const usePage = (name = "page") => Math.max(1, Math.trunc(Number(useAddress()[0][name])) || 1);

interface PagesProps<Reply> {
  query: UseQueryResult<Reply>;
  /** With none, an empty list shows nothing. */
  empty?: Phrase;
  name?: string;
  children(reply: Reply): ReactNode;
}

export function Pages<Reply extends Page<unknown>>({ query, empty, name = "page", children }: PagesProps<Reply>) {
  const [, change] = useAddress();
  const page = usePage(name);
  const isPastTheEnd = page > 1 && query.data?.page === page && query.data.items.length === 0;
  const lastPage = query.data?.pageCount;
  useEffect(() => {
    if (isPastTheEnd) change({ [name]: lastPage && lastPage < page ? lastPage : null });
  });
  return (
    <Loaded query={query}>
      {(reply) =>
        reply.total === 0 ? (
          empty && <Empty>{t(empty)}</Empty>
        ) : (
          <div className="stack" aria-busy={query.isPlaceholderData}>
            {children(reply)}
            <Pager
              {...reply}
              total={amount(reply.total) + (reply.totalIsLowerBound ? "+" : "")}
              go={(to) => change({ [name]: to }, false)}
            />
          </div>
        )
      }
    </Loaded>
  );
}

type PagedProps<Reply> = Omit<PagesProps<Reply>, "query"> & { tool: string; args?: Values };

/** The pages of a tool's reply. */
export function Paged<Item, Extra = unknown>({ tool, args, ...rest }: PagedProps<Page<Item> & Extra>) {
  return <Pages {...rest} query={useTool<Page<Item> & Extra>(tool, { ...args, page: usePage(rest.name) })} />;
}
