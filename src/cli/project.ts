import type { Command } from "commander";
import { addProject, findProject, listProjects, removeProject, setProjectStatus } from "../access/projects.js";
import type { App } from "../app.js";
import { messageOf } from "../core/errors.js";
import { plural } from "../core/text.js";
import type { PassageIndex } from "../search/passage-index.js";
import type { ProjectRow } from "../store/tables.js";
import { administer, type CommonOptions, dataCommand, withApp } from "./options.js";
import { note, progressLine, report, table } from "./output.js";

async function buildIndex(app: App, project: ProjectRow) {
  const built = await (await app.corpus(project)).build();
  for (const { path, reason } of built.skipped) note(`Skipped ${path}: ${reason}`);
  for (const { path, reason } of built.warnings) note(`Warning for ${path}: ${reason}`);
  if (built.pages === 0) note(`Warning: there is no Markdown file in ${project.root}.`);
  return {
    result: { ...project, ...built },
    summary: `${plural(built.pages, "page")} in ${plural(built.passages, "passage")}`,
  };
}

/** Shows its progress, and gives the mode that searches will then have. */
export async function embedAllOf(index: PassageIndex): Promise<"hybrid" | "keyword"> {
  const progress = progressLine();
  try {
    const hasMeaning = await index.embedAll(({ done, total }) => progress(`Embedding: ${done} of ${total} passages`));
    return hasMeaning ? "hybrid" : "keyword";
  } catch (error) {
    note(`Warning: ${messageOf(error)}`);
    return "keyword";
  }
}

export function projectCommand(program: Command): void {
  const parent = program
    .command("project")
    .description("Manage projects: folders of Markdown that the docs tools serve");
  const onProject = (verb: string, description: string, action: (app: App, project: ProjectRow) => Promise<unknown>) =>
    dataCommand(parent, `${verb} <slug>`, description).action((slug: string, options: CommonOptions) =>
      withApp(options, async (app) => {
        await action(app, await findProject(app.store.access, app.tenant.id, slug));
      }),
    );

  dataCommand(parent, "add <slug> <folder>", "Add a folder, and build its keyword index").action(
    (slug: string, folder: string, options: CommonOptions) =>
      withApp(options, async (app) => {
        const { result, summary } = await buildIndex(
          app,
          await administer(app, "add_project", () => addProject(app.store.access, app.tenant.id, slug, folder)),
        );
        report(result, `Added project ${slug}: ${summary}.`);
      }),
  );

  dataCommand(parent, "list", "List the projects").action((options: CommonOptions) =>
    withApp(options, async ({ store, tenant }) => {
      const projects = await listProjects(store.access, tenant.id);
      report(
        projects,
        table(projects, ["id", "slug", "status", "root"], "No projects. Add one with: millwright project add"),
      );
    }),
  );

  onProject(
    "index",
    "Bring a project's index up to date, embeddings included, and report the files left out",
    async (app, project) => {
      const { result, summary } = await buildIndex(app, project);
      const mode = await embedAllOf(await app.indexOf({ project }));
      report(
        { ...result, mode },
        `Project ${project.slug}: ${summary}; ${result.indexed} indexed again, ${result.removed} removed. Search mode: ${mode}.`,
      );
    },
  );

  onProject("suspend", "Stop serving a project, from the next call", async (app, project) => {
    const changed = await administer(app, "suspend_project", () =>
      setProjectStatus(app.store.access, project, "suspended"),
    );
    report(changed, `Project ${project.slug} is suspended.`);
  });

  onProject("resume", "Serve a suspended project again", async (app, project) => {
    const changed = await administer(app, "resume_project", () =>
      setProjectStatus(app.store.access, project, "active"),
    );
    report(changed, `Project ${project.slug} is active.`);
  });

  onProject("remove", "Forget a project and its index. Its folder is left alone", async (app, project) => {
    await administer(app, "remove_project", () => removeProject(app.store.access, project).then(() => project));
    await (await app.indexes()).remove(project.id);
    report(project, `Removed project ${project.slug}.`);
  });
}
