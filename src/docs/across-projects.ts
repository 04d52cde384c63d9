import { ToolError } from "../core/errors.js";
import { consoleLink, type Project, type ToolContext } from "../core/tool.js";
import type { Corpus } from "./corpus.js";
import { type Retriever, retrievedHits } from "./retriever.js";

interface Search {
  query: string;
  k: number;
  open(project: Project): Promise<Corpus>;
  retriever?: Retriever;
}

async function hitsIn(project: Project, tenantId: string, { query, k, open, retriever }: Search) {
  if (retriever) return { hits: await retrievedHits(retriever, query, k, tenantId, project) };
  const { hits, notice, isPartial } = await (await open(project)).search(query, k);
  return { hits: hits.map((hit) => ({ ...hit, path: hit.key })), notice: isPartial ? notice : undefined };
}

/** The best hits of each project, then the second best. A project that cannot be read does not hide the others. */
export async function searchProjects(projects: Project[], { caller, channel }: ToolContext, search: Search) {
  const ranked = [];
  const notices: (string | undefined)[] = [];
  for (const project of projects) {
    const { slug } = project;
    const { hits, notice } = await hitsIn(project, caller.tenantId, search).catch((error) => {
      if (error instanceof ToolError)
        return { hits: [], notice: `The project ${slug} was not searched. ${error.message}` };
      throw error;
    });
    notices.push(notice);
    for (const [rank, { path, title, section, excerpt }] of hits.entries()) {
      const link = consoleLink(channel, "docs/page", { project: slug, path });
      ranked.push({ rank, hit: { project: slug, path, title, section, excerpt, ...link } });
    }
  }
  return { hits: ranked.sort((a, b) => a.rank - b.rank).map(({ hit }) => hit), notices };
}
