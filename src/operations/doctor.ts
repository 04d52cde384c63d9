import { readdir, statfs } from "node:fs/promises";
import { COMPANY_SETTINGS } from "../access/company-settings.js";
import { listProfiles } from "../access/profiles.js";
import { listProjects } from "../access/projects.js";
import type { App } from "../app.js";
import { isConfined } from "../core/caller.js";
import { messageOf } from "../core/errors.js";
import { didYouMean, nearMatches, plural } from "../core/text.js";
import { within } from "../core/timeout.js";
import type { Project } from "../core/tool.js";
import { scanFolder } from "../docs/files.js";
import { credentialsFrom } from "../gate/authenticator.js";
import { damageIn } from "../store/sqlite.js";
import { makeFolder } from "../store/store.js";
import { checkCompanySignIn } from "./company-check.js";

export interface Finding {
  check: string;
  status: "ok" | "warning" | "failure";
  message: string;
}

export type Verdict = [Finding["status"], string];

const SETTINGS = [
  ...["HOME", "DATABASE_URL", "TOKEN", "EMBEDDINGS", "EMBEDDINGS_MODEL", "EMBEDDINGS_KEY"].map(
    (name) => `MILLWRIGHT_${name}`,
  ),
  ...COMPANY_SETTINGS,
];
const LOW_DISK_BYTES = 1e9;
const MODEL_WAIT_MS = 120_000;

async function database({ store: { records, access, calls }, home }: App): Promise<Verdict> {
  const damage =
    records.engine === "sqlite" && ((await damageIn(records)) ?? (await damageIn(access)) ?? (await damageIn(calls)));
  if (damage) return ["failure", `It is damaged: ${damage}. Restore a backup into a new home.`];
  await access.write(async (db) => {
    await db.insertInto("settings").values({ name: "doctor", value: "" }).execute();
    await db.deleteFrom("settings").where("name", "=", "doctor").execute();
  });
  return [
    "ok",
    `${records.engine === "sqlite" ? `SQLite in ${home} is whole` : "PostgreSQL answers"}, and takes writes.`,
  ];
}

async function disk({ home }: App): Promise<Verdict> {
  const { bavail, bsize } = await statfs(makeFolder(home));
  const free = `${((bavail * bsize) / 1e9).toFixed(1)} GB is free.`;
  return bavail * bsize < LOW_DISK_BYTES
    ? ["warning", `Only ${free} Make room, or run: millwright audit prune`]
    : ["ok", free];
}

async function admins({ store, tenant }: App): Promise<Verdict> {
  const active = (await listProfiles(store.access, tenant.id)).filter(
    (profile) => profile.role === "ROLE_ADMIN" && !profile.disabled && !isConfined(profile),
  );
  if (active.length > 0) return ["ok", `${plural(active.length, "admin")} can sign in.`];
  return ["warning", "No admin can sign in to the console. Run: millwright profile add NAME --role admin"];
}

async function pages({ slug, root }: Project): Promise<Verdict> {
  const unreadable = await readdir(root).then(() => undefined, messageOf);
  if (unreadable) return ["failure", `${unreadable}. Put the folder back, or run: millwright project remove ${slug}`];
  const { files, skipped } = scanFolder(root);
  const found = `${plural(files.length, "page")} in ${root}.`;
  if (skipped.length > 0)
    return ["warning", `${found} For the ${skipped.length} left out, run: millwright project index ${slug}`];
  return files.length > 0 ? ["ok", found] : ["warning", `${found} Only Markdown files are served.`];
}

async function model(app: App): Promise<Verdict> {
  const { embedder } = await app.indexes();
  if (!embedder) return ["ok", "Embeddings are off: search is by keyword."];
  const answer = await within(MODEL_WAIT_MS, embedder.embed(["pump"], "query")).catch(messageOf);
  if (Array.isArray(answer)) return ["ok", `${embedder.model} answers.`];
  return [
    "warning",
    answer ?? `Search is by keyword for now: ${embedder.preparing ?? "the model is slow"}. Run this again to go on.`,
  ];
}

async function attachments({ reading }: App): Promise<Verdict> {
  const { files, pages } = await reading.waiting();
  if (files === 0) return ["ok", "None waits to be read."];
  const left = `${plural(files, "file")} to read, with ${plural(pages, "page")} for OCR.`;
  return ["ok", `${left} A server does that in the background. To do it now, run: millwright document index`];
}

async function settings({ gate }: App): Promise<Verdict> {
  const { refusal } = await gate.identify(credentialsFrom(process.env));
  if (refusal) return ["failure", `stdio would refuse its credentials. ${refusal.message}`];
  const unknown = Object.keys(process.env).find(
    (name) => /^MILLWRIGHT_(?!TEST_)/.test(name) && !SETTINGS.includes(name),
  );
  return unknown
    ? ["warning", `${unknown} is not a setting.${didYouMean(nearMatches(unknown, SETTINGS))}`]
    : ["ok", "All are known."];
}

/** One check that fails does not stop the others. */
export async function* examine(app: App): AsyncGenerator<Finding> {
  const projects = await listProjects(app.store.access, app.tenant.id).catch(() => []);
  const ofProjects = projects
    .filter(({ status }) => status === "active")
    .map((project) => [`project ${project.slug}`, () => pages(project)] as const);
  const { records } = app.store;
  const ofPostgres = records.server && (await import("./postgres-checks.js")).postgresChecks(records, records.server);
  const hasCompany = COMPANY_SETTINGS.some((name) => process.env[name]);
  const ofSignIn = hasCompany ? [["sign-in", () => checkCompanySignIn()] as const] : [];
  for (const [check, run] of [
    ...Object.entries({ database, ...ofPostgres, disk, admins, settings, attachments }),
    ...ofSignIn,
    ...ofProjects,
    ["model", model] as const,
  ]) {
    const [status, message] = await run(app).catch((error): Verdict => ["failure", messageOf(error)]);
    yield { check, status, message };
  }
}
