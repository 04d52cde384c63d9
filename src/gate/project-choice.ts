import { listProjects } from "../access/projects.js";
import { type Caller, hasScope } from "../core/caller.js";
import { invalid, ToolError } from "../core/errors.js";
import type { JsonSchema } from "../core/json-schema.js";
import { isObject, listed } from "../core/lists.js";
import { quote } from "../core/text.js";
import type { Project } from "../core/tool.js";
import type { Access } from "../store/store.js";

/** Step 4 of the gate: which project a docs tool works on. */
export interface ProjectChoice {
  /** Takes `project` out of the arguments, and resolves it. */
  choose(caller: Caller, input: unknown): Promise<{ project: Project; input: unknown }>;
  /** Gives what adds `project` to a docs tool's schema, or nothing when the caller can reach no project. */
  schemaFor(caller: Caller | undefined): Promise<((schema: JsonSchema) => JsonSchema) | undefined>;
}

/** For a server of one folder, where there is nothing to choose. */
export const onlyProject = (project: Project): ProjectChoice => ({
  choose: async (_caller, input) => ({ project, input }),
  schemaFor: async () => (schema) => schema,
});

const withProject = (property: JsonSchema, required: boolean) => (schema: JsonSchema) => ({
  ...schema,
  properties: { ...schema.properties, project: { type: "string", ...property } },
  ...(required && { required: [...(schema.required ?? []), "project"] }),
});

export const projectsOpenTo = async (access: Access, caller: Caller) =>
  (await listProjects(access, caller.tenantId)).filter(
    ({ slug, status }) => status === "active" && hasScope(caller, "project", slug),
  );

export function tenantProjects(access: Access): ProjectChoice {
  async function reach(caller: Caller) {
    const projects = await projectsOpenTo(access, caller);
    const named = caller.scopes.find((scope) => scope.startsWith("project:") && scope !== "project:*");
    const defaultSlug = named?.slice("project:".length) ?? (projects.length === 1 ? projects[0]?.slug : undefined);
    return { projects, slugs: projects.map(({ slug }) => slug), defaultSlug };
  }

  return {
    async choose(caller, given) {
      const { project: asked, ...rest } = isObject(given) ? given : {};
      if (typeof asked === "boolean" || (typeof asked === "object" && asked !== null)) {
        throw invalid("project must be a string");
      }
      const { projects, slugs, defaultSlug } = await reach(caller);
      const slug = String(asked ?? "") || defaultSlug;
      const project = projects.find((known) => known.slug === slug);
      if (project) return { project, input: isObject(given) ? rest : given };

      const problem = slug === undefined ? "no project was chosen" : `the project ${quote(slug)} is not open to you`;
      const remedy =
        slugs.length > 0
          ? `Set project to one of: ${listed(slugs)}`
          : "You can reach none: an administrator can add a project, or give you its scope";
      throw new ToolError("FORBIDDEN_PROJECT", `Permission denied: ${problem}. ${remedy}.`);
    },

    async schemaFor(caller) {
      if (!caller) return withProject({ description: "Slug, if you can reach several" }, false);
      const { slugs, defaultSlug = "" } = await reach(caller);
      if (slugs.length === 0) return undefined;
      const hasDefault = slugs.includes(defaultSlug);
      return withProject({ enum: slugs, ...(hasDefault && { default: defaultSlug }) }, !hasDefault);
    },
  };
}
