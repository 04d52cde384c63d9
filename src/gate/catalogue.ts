import type { Warning } from "../core/cautions.js";
import { invalid, UnknownToolError } from "../core/errors.js";

import { didYouMean, nearMatches, quote } from "../core/text.js";
import { TOOLSETS, type Tool, type Toolset } from "../core/tool.js";

export function readToolsets(names: string | readonly string[]): Toolset[] {
  return (typeof names === "string" ? names.split(",") : names).map((name) => {
    const toolset = TOOLSETS.find((known) => known === name.trim());
    if (!toolset) throw invalid(`a toolset is one of ${TOOLSETS.join(", ")}, not ${quote(name)}`);
    return toolset;
  });
}

/** The tools that exist, and which of them are on offer. */
export class Catalogue {
  readonly #tools: ReadonlyMap<string, Tool>;
  readonly toolsets: readonly Toolset[];

  private constructor(tools: ReadonlyMap<string, Tool>, toolsets: readonly Toolset[]) {
    this.#tools = tools;
    this.toolsets = toolsets;
  }

  static of(tools: readonly Tool[]): Catalogue {
    const byName = new Map<string, Tool>();
    for (const tool of tools) {
      if (byName.has(tool.name)) throw invalid(`two tools are named ${tool.name}`);
      byName.set(tool.name, tool);
    }
    return new Catalogue(byName, TOOLSETS);
  }

  narrowed(toolsets: readonly Toolset[] = TOOLSETS): Catalogue {
    return new Catalogue(
      this.#tools,
      this.toolsets.filter((toolset) => toolsets.includes(toolset)),
    );
  }

  offers({ toolset, followsWrites }: Tool): boolean {
    if (followsWrites && this.toolsets.includes("setup")) return true;
    return toolset === undefined || this.toolsets.includes(toolset);
  }

  #offered(): Tool[] {
    return [...this.#tools.values()].filter((tool) => this.offers(tool));
  }

  list(): Tool[] {
    return this.#offered().filter(({ unlisted }) => !unlisted);
  }

  resources(): Tool[] {
    return this.#offered().filter(({ resourceUri }) => resourceUri);
  }

  /** Only warnings, since a scope may name the tool of a plugin that this process has not loaded. */
  scopeWarnings(scopes: readonly string[] = []): Warning[] {
    const names = [...this.#tools.values()].filter(({ unlisted }) => !unlisted).map(({ name }) => name);
    return scopes
      .filter((scope) => scope.startsWith("tool:") && scope !== "tool:*")
      .map((scope) => scope.slice("tool:".length))
      .filter((name) => !names.includes(name))
      .map((name) => {
        const near = nearMatches(name, names);
        return {
          text: `No tool here is named ${name}.${didYouMean(near)}`,
          caution: { code: "NO_SUCH_TOOL", name, near },
        };
      });
  }

  peek(name: string): Tool | undefined {
    return this.#tools.get(name);
  }

  find(name: string, { unlisted = false } = {}): Tool {
    const named = this.#tools.get(name);
    const tool = Boolean(named?.unlisted) === unlisted ? named : undefined;
    if (tool && this.offers(tool)) return tool;
    if (tool)
      throw new UnknownToolError(`Unknown tool: ${name} is in the ${tool.toolset} toolset, which is not offered here.`);
    if (name === "") throw new UnknownToolError("Unknown tool: params.name is required, as a string.");
    const near = nearMatches(
      name,
      this.list().map((known) => known.name),
    );
    throw new UnknownToolError(`Unknown tool: ${quote(name)}.${didYouMean(near)}`);
  }
}

const descriptionOf = (tool: Tool) => ({
  name: tool.name,
  description: tool.description,
  inputSchema: tool.schema(),
  annotations: {
    readOnlyHint: tool.effect === "read",
    destructiveHint: tool.effect !== "read" && !tool.onlyAdds,
    idempotentHint: tool.idempotent ?? tool.effect !== "write",
    openWorldHint: false,
  },
});

export type ToolDescription = ReturnType<typeof descriptionOf>;

const descriptions = new WeakMap<Tool, ToolDescription>();

/** Always the same object, so that its JSON can be kept too. */
export function describeTool(tool: Tool): ToolDescription {
  const description = descriptions.get(tool) ?? descriptionOf(tool);
  descriptions.set(tool, description);
  return description;
}
