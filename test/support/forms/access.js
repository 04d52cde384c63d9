import { expect } from "vitest";
import { inTurn, nothing, opening, picking, pressing, typing, unique } from "./steps.js";

const named =
  (list) =>
  async ({ send }, { name }) =>
    (await send("GET", `/admin/${list}`)).items.filter((each) => each.name === name);

const withProfile = ({ send }) => send("POST", "/admin/profiles", { name: unique("sam"), role: "viewer" });
const withToken = ({ send }, rights) => send("POST", "/admin/tokens", { name: unique("agent"), ...rights });

const naming = (user, { name }) => typing({ Name: name })(user);

async function withProposal(tool) {
  const agent = await withToken(tool, { role: "gestionnaire", approval: "always" });
  const name = unique("Proposed");
  const { proposalId } = await tool.as(agent)("create_piece", { name });
  return { name, proposalId };
}

const proposalPage = ({ proposalId }) => `/proposals/${proposalId}`;

const readProposal = async (tool, { name, proposalId }) => ({
  ...(await tool.send("GET", `/proposals/${proposalId}`)),
  parts: (await tool("list_pieces", { name })).items.filter((part) => part.name === name).length,
});

export const ACCESS_FORMS = [
  {
    name: "a new profile",
    source: "pages/admin/profiles.tsx",
    verb: "Create",
    make: async () => ({ name: unique("sam") }),
    open: opening(() => "/admin/profiles", "New profile"),
    read: named("profiles"),
    a: naming,
    meetings: [{ refuses: /already has it/ }],
  },
  {
    name: "a profile",
    source: "pages/admin/profiles.tsx",
    make: withProfile,
    open: opening(
      () => "/admin/profiles",
      ({ name }) => `Edit: ${name}`,
    ),
    read: named("profiles"),
    a: inTurn(typing({ Role: "Technician" }), pressing("Add"), picking("Site", "North")),
    meetings: [
      {
        b: typing({ "Calls a minute": "5" }),
        gives: [{ role: "ROLE_TECHNICIEN", rate: 5, sites: [{ path: "North" }] }],
      },
      {
        b: typing({ Role: "Manager" }),
        warns: /Technician/,
        gives: [{ role: "ROLE_GESTIONNAIRE", sites: [{ path: "North" }] }],
      },
      {
        b: typing({ Scopes: "tool:*" }),
        warns: /site:/,
        gives: [{ scopes: ["tool:*", expect.stringMatching(/^site:/)] }],
      },
    ],
  },
  {
    name: "a new token",
    source: "pages/admin/tokens.tsx",
    verb: "Create",
    make: async () => ({ name: unique("agent") }),
    open: opening(() => "/admin/tokens", "New token"),
    read: named("tokens"),
    a: naming,
    meetings: [{ gives: [{ status: "active" }, { status: "active" }] }],
  },
  {
    name: "a token",
    source: "pages/admin/tokens.tsx",
    make: withToken,
    open: opening(
      () => "/admin/tokens",
      ({ name }) => `Edit: ${name}`,
    ),
    read: named("tokens"),
    a: typing({ Approval: "Every write" }),
    meetings: [
      { b: typing({ "Calls a minute": "5" }), gives: [{ approval: "always", rate: 5 }] },
      { b: typing({ Approval: "Risky writes" }), warns: /Every write/, gives: [{ approval: "risky" }] },
    ],
  },
  {
    name: "a revocation",
    source: "pages/admin/tokens.tsx",
    verb: "Revoke",
    make: withToken,
    open: opening(
      () => "/admin/tokens",
      ({ name }) => `Revoke: ${name}`,
    ),
    read: named("tokens"),
    a: nothing,
    meetings: [{ gives: [{ status: "revoked" }] }],
  },
  {
    name: "the freeze",
    source: "parts/freeze.tsx",
    verb: "Freeze now",
    make: ({ send }) => send("DELETE", "/admin/freeze"),
    open: opening(() => "/", "Freeze the agents"),
    read: ({ send }) => send("GET", "/admin/freeze"),
    a: nothing,
    meetings: [{ gives: { frozen: true, frozenBy: "alice" } }],
  },
  {
    name: "the end of the freeze",
    source: "parts/freeze.tsx",
    verb: "Unfreeze",
    make: ({ send }) => send("POST", "/admin/freeze", {}),
    open: opening(() => "/", "Unfreeze"),
    read: ({ send }) => send("GET", "/admin/freeze"),
    a: nothing,
    meetings: [{ gives: { frozen: false } }],
  },
  {
    name: "a rejection",
    source: "pages/proposals/decision.tsx",
    verb: "Reject",
    make: withProposal,
    open: opening(proposalPage, "Reject"),
    read: readProposal,
    a: typing({ Comment: "No" }),
    meetings: [
      { b: typing({ Comment: "Never" }), gives: { status: "rejected", decidedBy: "alice", comment: "No", parts: 0 } },
    ],
  },
  {
    name: "an approval",
    source: "pages/proposals/decision.tsx",
    isOnPage: true,
    verb: "Approve",
    make: withProposal,
    open: (user, made) => user.visit(proposalPage(made)),
    read: readProposal,
    a: nothing,
    // The page reads the proposal again at once, and finds it applied.
    sendAgain: nothing,
    lost: (user) => user.sees("Approved by alice"),
    saved: (user) => user.sees("Approved by alice"),
    meetings: [{ gives: { status: "applied", decidedBy: "alice", parts: 1 } }],
  },
];
