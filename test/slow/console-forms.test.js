// Every form of the console that writes, met by a second person, and with its reply lost. They run on both engines.
//
// A form is described by how to `make` its records, `open` it and `read` what is stored. `a` is what Alice types. In each
// of its `meetings`, Bruno has it open too and types `b`, while Alice saves, or does what `meanwhile` says. His save then
// `gives` this, or first `warns`, or `refuses`.
import { readdirSync, readFileSync } from "node:fs";
import { afterEach, beforeAll, describe, expect, test } from "vitest";
import { launchBrowser, openConsole } from "../support/browser.js";
import { bearer } from "../support/clients.js";
import { ACCESS_FORMS } from "../support/forms/access.js";
import { RECORD_FORMS } from "../support/forms/records.js";
import { UPKEEP_FORMS } from "../support/forms/upkeep.js";
import { restAs, signInToConsole } from "../support/holding.js";
import { newPlace } from "../support/places.js";
import { runJson, serve } from "../support/program.js";

const FORMS = [...RECORD_FORMS, ...UPKEEP_FORMS, ...ACCESS_FORMS];

let alice, bruno, tool;

beforeAll(async () => {
  const place = await newPlace();
  const profiles = [];
  for (const name of ["alice", "bruno"])
    profiles.push(await runJson(place, ["profile", "add", name, "--role", "admin"]));
  const [browser, { url }] = await Promise.all([
    launchBrowser(),
    serve(place, ["serve"], { MILLWRIGHT_EMBEDDINGS: "off" }),
  ]);
  const fetchAt = (path, init) => fetch(url + path, init);
  const rest = await signInToConsole(fetchAt, profiles[0]);
  tool = Object.assign(rest.tool, { send: rest.send, as: (token) => restAs(fetchAt, bearer(token)).tool });
  for (const name of ["North", "South"]) await tool("create_site", { name });
  for (const name of ["SKF", "NTN"]) await tool("create_constructeur", { name });
  for (const name of ["Belt", "Pulley"]) await tool("create_piece", { name });
  await tool("create_machine", { name: "Lathe", siteId: "North" });
  [alice, bruno] = await Promise.all(
    profiles.map(async ({ name, password }) => {
      const user = await openConsole(browser, `${url}/`);
      await user.signIn(name, password);
      await user.page.getByRole("searchbox").waitFor();
      return { ...user, name };
    }),
  );
});

afterEach(() => expect([...alice.faults, ...bruno.faults]).toEqual([]));

const buttonOf = (user, { isOnPage, verb = "Save" }) =>
  (isOnPage ? user.page : user.dialog.locator("footer")).getByRole("button", { name: verb, exact: true });

async function fillIn(user, form, made, typing) {
  await form.open(user, made);
  await typing(user, made);
  if (!form.previews) return;
  await user.click("Preview", user.dialog);
  await buttonOf(user, form).waitFor();
}

const send = (user, form) => form.send?.(user) ?? buttonOf(user, form).click();
const saved = (user, form) => form.saved?.(user) ?? user.dialog.waitFor({ state: "detached" });

function expectState(state, expected) {
  if (typeof expected === "object") expect(state).toMatchObject(expected);
  else expect(state).toBe(expected);
}

test("no form that writes is left out", () => {
  const folder = new URL("../../console/", import.meta.url);
  const WRITES = /<(Form|PreviewForm|Submit|Remove)\b|\buseSaving\(|\bwriterWith\(/g;
  // The first two are what the others are made of. An export writes nothing.
  const isExempt = (file) => /^(forms|api)\//.test(file) || file === "parts/export.tsx";
  // Both of a proposal's dialogs send through its one writer.
  const SHARED = { "pages/proposals/decision.tsx": 1 };
  const files = readdirSync(folder, { recursive: true }).filter((file) => /\.tsx?$/.test(file) && !isExempt(file));
  const formsIn = (file) =>
    (readFileSync(new URL(file, folder), "utf8").match(WRITES)?.length ?? 0) - (SHARED[file] ?? 0);
  const untried = files.filter((file) => formsIn(file) > FORMS.filter(({ source }) => source === file).length);
  expect(files.filter(formsIn).length).toBeGreaterThan(15);
  expect(untried).toEqual([]);
});

describe("two people", () => {
  const MEETINGS = FORMS.flatMap((form) =>
    form.meetings.map((meeting, place) => [form.name, place + 1, form, meeting]),
  );

  test.each(MEETINGS)(
    "in %s (%i) lose no work",
    async (_name, _place, form, { b = form.a, meanwhile, warns, refuses, gives }) => {
      const made = await form.make(tool);
      await Promise.all([fillIn(bruno, form, made, b), meanwhile ? undefined : fillIn(alice, form, made, form.a)]);
      if (meanwhile) expect((await meanwhile(tool, made)).http).toBe(200);
      else await send(alice, form).then(() => saved(alice, form));
      const hers = await form.read(tool, made);

      await send(bruno, form);
      const within = form.isOnPage ? bruno.page.locator("main") : bruno.dialog.locator("footer");
      if (refuses) {
        await bruno.sees(refuses, within.getByRole("alert"));
        return expect(await form.read(tool, made)).toEqual(hers);
      }
      if (warns) {
        const warning = within.getByRole("status").filter({ hasText: "Someone changed this" });
        expect(await warning.textContent()).toMatch(warns);
        expect(await warning.textContent()).not.toMatch(/undefined|\[object/);
        // A second tap, or Enter, must not overwrite.
        expect(await buttonOf(bruno, form).and(bruno.page.locator(":enabled")).count()).toBe(0);
        expect(await form.read(tool, made)).toEqual(hers);
        await warning.getByRole("button", { name: /anyway$/ }).click();
        if (form.previews) {
          await buttonOf(bruno, form).waitFor();
          await bruno.sees("Someone changed this", within);
          await send(bruno, form);
        }
      }
      await saved(bruno, form);
      expectState(await form.read(tool, made), gives);
    },
  );
});

describe("a lost reply", () => {
  const changeCount = async () => (await tool("get_activity_log", { groupBy: "change", limit: 1 })).total;

  test.each(FORMS.map((form) => [form.name, form]))("to %s writes nothing twice", async (_, form) => {
    const made = await form.make(tool);
    const before = await form.read(tool, made);
    await fillIn(alice, form, made, form.a);
    const keys = [];
    await alice.page.route("**/api/**", async (route) => {
      const key = route.request().headers()["idempotency-key"];
      if (!key || keys.push(key) > 1) return route.fallback();
      await route.fetch();
      await route.abort();
    });
    try {
      await send(alice, form);
      await (form.lost?.(alice) ?? alice.sees("No answer came"));
      const [once, changes] = [await form.read(tool, made), await changeCount()];
      expect(once, "the first attempt was written").not.toEqual(before);

      await (form.sendAgain?.(alice) ?? send(alice, form));
      await saved(alice, form);
      expect([await form.read(tool, made), await changeCount()]).toEqual([once, changes]);
      expect(new Set(keys).size).toBe(1);
    } finally {
      await alice.page.unrouteAll();
    }
  });
});
