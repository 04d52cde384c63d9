import { z } from "zod";
import { invalid } from "../core/errors.js";
import { filled } from "../core/lists.js";
import type { ToolContext } from "../core/tool.js";
import { consoleLink, declareTool, type Project, type Tool } from "../core/tool.js";
import type { Corpus } from "./corpus.js";
import { type Retriever, retrievedHits } from "./retriever.js";

const path = z.string().max(4096);

/** A part of a text that does not end inside a surrogate pair. */
function windowOf(text: string, offset: number | undefined, length: number | undefined) {
  if (offset === undefined && length === undefined) return { content: text };
  const start = offset ?? 0;
  if (start > text.length) throw invalid(`offset must be at most ${text.length}, the length of the text`);
  let end = Math.min(text.length, start + (length ?? text.length));
  if ((text.codePointAt(end - 1) ?? 0) > 0xffff) end++;
  return { content: text.slice(start, end), nextOffset: end < text.length ? end : null };
}

function projectOf({ project }: ToolContext): Project {
  if (!project) throw new Error("The gate resolves a project for every tool of this set.");
  return project;
}

const pageLink = (context: ToolContext, path: string) =>
  consoleLink(context.channel, "docs/page", { project: projectOf(context).slug, path });

export function docsTools(open: (project: Project) => Promise<Corpus>, retriever?: Retriever): Tool[] {
  const traits = { effect: "read", toolset: "docs" } as const;
  const corpusOf = (context: ToolContext) => open(projectOf(context));

  return [
    declareTool({
      ...traits,
      name: "list_docs",
      usesWorker: "whenLarge",
      description: "Lists the documentation's Markdown pages by path, with their titles.",
      input: z.strictObject({
        prefix: path.optional().describe("Only paths that start with this"),
        after: path.optional().describe("When truncated: the last path received"),
        limit: z.int().min(1).max(500).default(200),
      }),
      execute: async (args, context) => ({
        status: "ok",
        ...(await (await corpusOf(context)).list(args, context.budget)),
      }),
    }),

    declareTool({
      ...traits,
      name: "read_doc",
      usesWorker: "whenLarge",
      description:
        "Reads a documentation page as Markdown. It gives the whole file, so for a long page ask for one section, as a search hit names it, or for a range of characters.",
      input: z.strictObject({
        path,
        section: z.string().max(2000).optional().describe("A heading, or a search hit's section"),
        offset: z.int().min(0).optional(),
        length: z.int().min(1).optional(),
      }),
      async execute({ path: asked, section, offset, length }, context) {
        const { path, title, text, metadata, warning } = await (await corpusOf(context)).read(
          asked,
          section,
          context.budget,
        );
        return {
          status: "ok",
          path,
          title,
          ...windowOf(text, offset, length),
          metadata,
          ...filled({ warning }),
          ...pageLink(context, path),
        };
      },
    }),

    declareTool({
      ...traits,
      name: "search_docs",
      description:
        "Finds the passages of the Markdown documentation and procedures that answer a question, in French or English. Best first. For manuals attached to equipment, use search_documents.",
      input: z.strictObject({ query: z.string(), k: z.int().min(1).max(20).default(5) }),
      async execute({ query, k }, context) {
        if (retriever) {
          const hits = await retrievedHits(retriever, query, k, context.caller.tenantId, projectOf(context));
          return {
            status: "ok",
            mode: "custom",
            hits: hits.map((hit) => ({ ...hit, ...pageLink(context, hit.path) })),
          };
        }
        const { hits, mode, notice } = await (await corpusOf(context)).search(query, k);
        return {
          status: "ok",
          mode,
          ...filled({ notice }),
          hits: hits.map(({ key, title, section, score, excerpt }) => ({
            path: key,
            title,
            section,
            score,
            excerpt,
            ...pageLink(context, key),
          })),
        };
      },
    }),
  ];
}
