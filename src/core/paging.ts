import { z } from "zod";

export const USUAL_LIMIT = 30;

/** What a structure or a page of history may take over MCP, less some room for what the kernel adds to a reply. */
export const AGENT_CHARACTERS = 23_000;

export const pagingInput = {
  page: z.int().min(1).default(1),
  limit: z.int().min(1).max(100).default(USUAL_LIMIT),
};

export interface Paging {
  page: number;
  limit: number;
}

export const offsetOf = ({ page, limit }: Paging) => (page - 1) * limit;

export const pageOf = <T>(items: T[], total: number, { page, limit }: Paging) => ({
  items,
  total,
  page,
  limit,
  pageCount: Math.ceil(total / limit),
});

export const sliceOf = <T>(all: readonly T[], paging: Paging) =>
  all.slice(offsetOf(paging), offsetOf(paging) + paging.limit);
