import { realpath, stat } from "node:fs/promises";
import { now } from "../core/dates.js";
import { conflict, invalid } from "../core/errors.js";
import { newId } from "../core/ids.js";
import { quote } from "../core/text.js";
import { prepared } from "../store/prepared.js";
import type { Access } from "../store/store.js";
import type { ProjectRow, Status } from "../store/tables.js";
import { SLUG, unknown } from "./rights.js";

export const listProjects = (access: Access, tenantId: string): Promise<ProjectRow[]> =>
  access.read((db) =>
    prepared(db, "projects", [tenantId], () =>
      db.selectFrom("projects").selectAll().where("tenantId", "=", tenantId).orderBy("slug"),
    ),
  );

export async function findProject(access: Access, tenantId: string, slug: string): Promise<ProjectRow> {
  const projects = await listProjects(access, tenantId);
  const project = projects.find((known) => known.slug === slug);
  if (project) return project;
  throw unknown(
    "Project",
    slug,
    projects.map((known) => known.slug),
  );
}

export async function realFolder(path: string): Promise<string> {
  const found = await stat(path).catch(() => undefined);
  if (!found?.isDirectory()) throw invalid(`${path} ${found ? "is not a folder" : "does not exist"}`);
  return realpath(path);
}

export async function addProject(access: Access, tenantId: string, slug: string, folder: string) {
  if (!SLUG.test(slug)) {
    throw invalid(
      `a slug has up to 64 lower-case letters, digits, dots, dashes and underscores, unlike ${quote(slug)}`,
    );
  }
  const root = await realFolder(folder);
  const project: ProjectRow = { id: newId("prj"), tenantId, slug, root, status: "active", createdAt: now() };
  const added = await access.write((db) =>
    db
      .insertInto("projects")
      .values(project)
      .onConflict((duplicate) => duplicate.doNothing())
      .returning("id")
      .executeTakeFirst(),
  );
  if (!added) throw conflict(`A project named ${slug} already exists.`);
  return project;
}

export async function setProjectStatus(access: Access, project: ProjectRow, status: Status): Promise<ProjectRow> {
  await access.write((db) => db.updateTable("projects").set({ status }).where("id", "=", project.id).execute());
  return { ...project, status };
}

export async function removeProject(access: Access, project: ProjectRow): Promise<void> {
  await access.write((db) => db.deleteFrom("projects").where("id", "=", project.id).execute());
}
