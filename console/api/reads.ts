// Reads and dry runs. Writes go through a `Writer`.
import { hashKey, useQuery } from "@tanstack/react-query";
import { queryOf, request, type Values, withoutBlanks } from "./client";
import type { Page } from "./types";

/** The most rows that the server gives at once. */
const LONGEST_PAGE = 100;

export const readTool = <Reply>(name: string, args: Values) =>
  request<Reply>("POST", `tools/${name}`, withoutBlanks(args));

interface ReadOptions {
  enabled?: boolean;
  /** The last answer stays on show, as a placeholder, whatever is asked next. */
  keepsLast?: boolean;
}

/** Read again after every write. An answer stays on show while another of its pages comes, never under another question. */
function useRead<Reply>(name: string, args: Values, read: () => Promise<Reply>, { enabled, keepsLast }: ReadOptions) {
  const { page, ...question } = withoutBlanks(args);
  const asked = hashKey([name, question]);
  return useQuery({
    queryKey: ["read", asked, page ?? 1],
    queryFn: read,
    enabled,
    placeholderData: (last, lastQuery) => (keepsLast || lastQuery?.queryKey[1] === asked ? last : undefined),
  });
}

export const useTool = <Reply>(name: string, args: Values = {}, options: ReadOptions = {}) =>
  useRead(name, args, () => readTool<Reply>(name, args), options);

export const useGet = <Reply>(path: string, args: Values = {}) =>
  useRead(path, args, () => request<Reply>("GET", `${path}?${queryOf(args)}`), {});

export const useAdmin = <Reply>(path: string, args: Values = {}) => useGet<Reply>(`admin/${path}`, args);

/** The first page of a list, with the rows of the following ones, up to `most`. Its `total` tells whether that is all. */
export async function readPages<Item, Extra = unknown>(name: string, args: Values, most: number) {
  const readPage = (page: number) => readTool<Page<Item> & Extra>(name, { ...args, page, limit: LONGEST_PAGE });
  const first = await readPage(1);
  const items = [...first.items];
  for (let page = 2; page <= first.pageCount && items.length < most; page++)
    items.push(...(await readPage(page)).items);
  return { ...first, items: items.slice(0, most) };
}

export const usePages = <Item, Extra = unknown>(name: string, args: Values, most: number, options: ReadOptions = {}) =>
  useRead(`${most} of ${name}`, args, () => readPages<Item, Extra>(name, args, most), options);

/** For a dry run, or what a form is made of: never reused, and never read again behind the person's back. */
export const useReadOnce = <Reply>(key: unknown[], run: () => Promise<Reply>, enabled = true) =>
  useQuery({ queryKey: ["once", ...key], queryFn: run, enabled, gcTime: 0, staleTime: Number.POSITIVE_INFINITY });
