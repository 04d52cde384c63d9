import { fileURLToPath } from "node:url";
import { beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { DESKTOP, launchBrowser, openConsole, PHONE } from "../support/browser.js";
import { layoutFaults } from "../support/layout.js";
import { newPlace } from "../support/places.js";
import { serve } from "../support/program.js";

let browser;

beforeAll(async () => {
  browser = await launchBrowser();
});

describe("on small pages", () => {
  const STYLE = `
    * { box-sizing: border-box }
    body { margin: 0; padding: 8px; font: 16px / 1.4 sans-serif; overflow-wrap: anywhere }
    p { margin: 0 }
    .card { padding: 12px; border: 1px solid gray }
    .note { padding: 12px; background: pink }
    .unseen { position: absolute; width: 1px; height: 1px; overflow: hidden; clip-path: inset(50%) }
    dialog { width: 300px; max-height: 300px; padding: 12px 12px 0 }
    footer { position: sticky; bottom: 0; padding: 20px; background: white; text-align: right }`;
  const ICON = `<svg width="16" height="16"><circle cx="8" cy="8" r="8"/></svg>`;
  const SENTENCE = "Tighten the gland of the transfer pump before the night shift starts";
  const ALERT = `<p role="alert" class="note">Refused</p>`;
  const PILE = `<p>Under</p><p style="margin-top: -20px">Over</p>`;
  const space = (height) => `<div style="height: ${height}px"></div>`;
  const dialog = (body) =>
    `<dialog aria-label="Edit"><form>${body}<footer><button>Save</button></footer></form></dialog>`;

  let page;

  beforeAll(async () => {
    page = await browser.newPage({ viewport: PHONE });
  });

  /** Its dialogs are opened from the last to the first. */
  async function faultsOf(html, options) {
    await page.setContent(`<!doctype html><style>${STYLE}</style>${html}`);
    await page.evaluate(() => {
      for (const each of [...document.querySelectorAll("dialog")].reverse()) {
        each.showModal();
        each.scrollTop = 0;
      }
    });
    return layoutFaults(page, options);
  }

  test.each([
    ["text over text", PILE, 'overlap: p "Under" and p "Over" are drawn over each other'],
    [
      "an icon over text",
      `<p>Pumps</p><div style="position: absolute; top: 10px">${ICON}</div>`,
      'overlap: p "Pumps" and svg are drawn over each other',
    ],
    [
      "an icon over what is typed in a field",
      `<input aria-label="Search"><div style="position: absolute; top: 11px; left: 30px">${ICON}</div>`,
      'overlap: input "Search" and svg are drawn over each other',
    ],
    [
      "cards that cross",
      `<div class="card">One</div><div class="card" style="margin-top: -6px">Two</div>`,
      'overlap: div.card "One" and div.card "Two" are drawn over each other',
    ],
    [
      "text that spills out of its card",
      `<div class="card" style="height: 30px"><p>One</p><p>Two</p></div>`,
      'overlap: p "Two" spills out of div.card "OneTwo"',
    ],
    [
      "text over text, far down a dialog",
      dialog(space(900) + PILE),
      'overlap: p "Under" and p "Over" are drawn over each other',
    ],
    [
      "a notice that touches a card",
      `<div class="card">One</div><div><div class="note">Two</div></div>`,
      'cramped: div.card "One" touches div.note "Two" below it',
    ],
    [
      "a header that touches a card",
      `<header>Parts</header><div class="card">One</div>`,
      'cramped: header "Parts" touches div.card "One" below it',
    ],
    [
      "a field that touches the next one",
      `<label style="display: grid">Name<input></label><label style="display: grid">Price<input></label>`,
      'cramped: input "Name" touches label "Price" below it',
    ],
    [
      "buttons that touch",
      `<div style="display: grid"><button>Save</button><button>Cancel</button></div>`,
      'cramped: button "Save" touches button "Cancel" below it',
    ],
    ["a count that runs into its label", `<p><b>12</b>Parts</p>`, 'cramped: b "12" runs into p "Parts"'],
    [
      "text cut below",
      `<div style="height: 22px; overflow: clip"><p>One</p><p>Two</p></div>`,
      'clipped: p "Two" is cut by div',
    ],
    [
      "an ellipsis",
      `<p style="width: 60px; overflow: hidden; white-space: nowrap; text-overflow: ellipsis">Transfer pump</p>`,
      'clipped: p "Transfer pump" is cut by p',
    ],
    [
      "text in a region that scrolls sideways by accident",
      `<div style="width: 60px; overflow-y: auto; white-space: nowrap">Transfer pump</div>`,
      'clipped: div "Transfer pump" is cut by div',
    ],
    [
      "text past the viewport's side",
      `<p style="margin-left: -30px">Transfer pump</p>`,
      `clipped: p "Transfer pump" is cut by the viewport's side`,
    ],
    [
      "a narrow select",
      `<select aria-label="Site" style="width: 80px"><option>A<option selected>Northmere Depot</select>`,
      'clipped: select "Site" is too narrow for "Northmere Depot"',
    ],
    [
      "a button whose icon is hidden",
      `<style>svg { display: none }</style><button aria-label="Close">${ICON}<span class="unseen">Close</span></button>`,
      'clipped: button "Close" has nothing visible in it',
    ],
    [
      "a broken word",
      `<p style="width: 40px">Le réducteur</p>`,
      'clipped: p "Le réducteur" breaks the word "réducteur" in the middle',
    ],
    [
      "a wide page",
      `<div class="card" style="width: 467px">One</div>`,
      'sideways: the document scrolls by 100 px, and div.card "One" reaches farthest',
    ],
    [
      "a wide dialog",
      dialog(`<div class="card" style="width: 382px">One</div>`),
      'sideways: dialog "Edit" scrolls by 100 px, and div.card "One" reaches farthest',
    ],
    ["an alert far down a dialog", dialog(space(900) + ALERT), 'notice: p.note "Refused" is out of view'],
    [
      "a status under a dialog's footer",
      dialog(`${space(240)}<p role="status">Saved</p>${space(300)}`),
      'notice: p "Saved" is covered by footer "Save"',
    ],
    [
      "a tall alert that starts out of view",
      dialog(`${space(400)}<p role="alert" style="height: 900px">Refused</p>`),
      'notice: p "Refused" is out of view',
    ],
    [
      "an alert that is folded away",
      dialog(`<details><summary>More</summary>${ALERT}</details>`),
      'notice: p.note "Refused" is not drawn',
    ],
    [
      "a submit button far down a dialog",
      `<dialog><form>${space(900)}<button>Save</button></form></dialog>`,
      'notice: button "Save" is out of view',
    ],
  ])("it finds %s", async (_, html, fault) => {
    expect(await faultsOf(html)).toEqual([fault]);
  });

  test.each([
    ["a fixed bar over text", `<p>Under</p><div class="note" style="position: fixed; top: 0">Bar</div>`],
    ["a sticky footer over a dialog's text", dialog(`<p>${SENTENCE.repeat(20)}</p>`)],
    [
      "an open list of suggestions",
      `<input><ul role="listbox" class="card" style="position: absolute; margin: 0"><li role="option">Pump</ul>
       <p style="margin-top: 8px">${SENTENCE}</p>`,
    ],
    [
      "an icon in a field's padding",
      `<input style="padding: 8px 40px"><div style="position: absolute; top: 16px; left: 16px">${ICON}</div>`,
    ],
    ["visually hidden text", `<p><span class="unseen">${SENTENCE}</span>Pumps</p>`],
    ["the content of closed details", `<details><summary>More</summary>Folded${PILE}</details><p>${SENTENCE}</p>`],
    ["tight lines", `<p style="line-height: 1">Pumps</p><p style="line-height: 1">Motors</p>`],
    ["cards with room", `<div class="card">One</div>${space(4)}<div class="card">Two</div>`],
    [
      "a band at the top of a card",
      `<div class="card" style="padding: 0"><header class="note">Parts</header><p>One</p></div>`,
    ],
    [
      "cells that join",
      `<table style="border-collapse: collapse"><tr><td class="card">One<tr><td class="card">Two</table>`,
    ],
    ["a badge over a line", `<p><span style="display: inline-block; background: pink">Low</span></p><p>Depot</p>`],
    ["a count with a space, an ordinal and a marked word", `<p><b>12</b> Parts, 2<sup>nd</sup>, <ins>8</ins>mm</p>`],
    ["a region that scrolls on purpose", `<p tabindex="0" style="overflow: auto; white-space: nowrap">${SENTENCE}</p>`],
    [
      "text that is placed outside an ancestor that would cut it",
      `<div style="height: 10px; overflow: hidden"><p style="position: absolute; top: 90px">Free</p></div>`,
    ],
    [
      "spaces that hang at the end of a line",
      `<p class="card" style="white-space: pre-wrap">One${" ".repeat(200)}two</p>`,
    ],
    [
      "ids, addresses and code that break",
      `<p style="width: 60px">pce_0123456789ab https://plant.example/parts <code>troubleshoot</code> sous-sol</p>`,
    ],
    [
      "a select that is too narrow only for other options",
      `<select style="width: 80px"><option>A<option>Northmere Depot</select>`,
    ],
    ["a button with an icon alone", `<button aria-label="Close">${ICON}</button>`],
    ["an alert in view", dialog(ALERT + space(900))],
    ["a tall alert whose top is in view", dialog(`<p role="alert" style="height: 900px">Refused</p>`)],
    [
      "an empty or unseen status",
      dialog(`${space(900)}<p role="status"></p><p role="status" class="unseen">Saved</p>`),
    ],
    ["faults behind the topmost dialog", PILE + dialog("Topmost") + dialog(PILE)],
  ])("it accepts %s", async (_, html) => {
    expect(await faultsOf(html)).toEqual([]);
  });

  test("outside a dialog, an alert must be in view only after an action", async () => {
    expect(await faultsOf(space(2000) + ALERT)).toEqual([]);
    expect(await layoutFaults(page, { afterAction: true })).toEqual(['notice: p.note "Refused" is out of view']);
    await page.getByRole("alert").scrollIntoViewIfNeeded();
    expect(await layoutFaults(page, { afterAction: true })).toEqual([]);
  });
});

describe("on the console", () => {
  const RELEASED_STYLE = fileURLToPath(new URL("../released/1.css", import.meta.url));
  let demo;

  beforeAll(async () => {
    demo = await serve(await newPlace({ postgres: false }), ["demo"]);
  });

  /** The faults of sign-in, of the home page, and of a dialog opened from a page's head. */
  async function tour(viewport, stylesheet) {
    const user = await openConsole(browser, `${demo.url}/`, { viewport });
    const { page } = user;
    onTestFinished(() => page.context().close());
    if (stylesheet) await page.route("**/*.css", (route) => route.fulfill({ path: stylesheet }));

    await user.visit("/");
    await page.getByLabel("Password").waitFor();
    const signIn = await layoutFaults(page);

    await user.signIn(demo.profile, demo.password);
    await page.locator(".counts a.card").first().waitFor();
    await user.settled();
    const home = await layoutFaults(page);

    await user.visit("/pieces");
    // By keyboard, since a broken stylesheet may cover the button.
    await page.getByRole("button", { name: "New part" }).press("Enter");
    await user.dialog.waitFor();
    await user.settled();
    return { signIn, home, dialog: await layoutFaults(page) };
  }

  const matching = (pattern) => expect.stringMatching(pattern);

  test("the stylesheet of release 1 is caught on a phone", async () => {
    const { signIn, home } = await tour(PHONE, RELEASED_STYLE);
    expect(signIn).toContainEqual(matching(/^cramped: input\S* "Profile" touches \S+ "Password"/));
    expect(signIn).toContainEqual(matching(/^cramped: input\S* "Password" touches button\S* "Sign in"/));
    expect(home).toContainEqual(matching(/^overlap: a\.card\S* ".*Machines" and a\.card\S* ".*Parts"/));
    expect(home).toContainEqual(matching(/^cramped: \S+ "\d+" runs into \S+ "Machines"/));
  });

  test.each([
    ["phone", PHONE],
    ["desktop", DESKTOP],
  ])("the present stylesheet is sound on a %s", async (_, viewport) => {
    expect(await tour(viewport)).toEqual({ signIn: [], home: [], dialog: [] });
  });
});
