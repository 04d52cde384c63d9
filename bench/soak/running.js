// Mixed agents on two servers and one PostgreSQL, while each of the three is killed in turn.
import { execFile } from "node:child_process";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";
import { addProfile } from "../../dist/access/profiles.js";
import { openSession } from "../../dist/access/sessions.js";
import { createToken, HIGHEST_RATE } from "../../dist/access/tokens.js";
import { checkpointOf, verifyChains } from "../../dist/operations/verify.js";
import { serveOn } from "../load.js";
import { diceOf, randomAt } from "../plant/parts.js";
import { operatorOf } from "../support.js";
import { AGENTS, MACHINES, PARTS, SITES } from "./agents.js";

const CREW = [...Object.keys(AGENTS), "storekeeper", "storekeeper", "reader"];
const LONGEST_OUTAGE_MS = 120_000;

const postgres = (...args) => promisify(execFile)(process.env.MILLWRIGHT_TEST_PG_CTL, args);

/** To its agents, a server that has crashed looks like one that was killed. */
function refuseOwnDeath({ child: { exitCode, signalCode } }) {
  if ((exitCode ?? signalCode) !== null) throw new Error(`A server ended by itself, with ${exitCode ?? signalCode}.`);
}

async function furnish(app) {
  const call = operatorOf(app);
  for (const name of SITES) await call("create_site", { name });
  for (const name of MACHINES) await call("create_machine", { name, siteId: SITES[0] });
  for (const name of PARTS) {
    await call("create_piece", { name, reference: name, prix: "3.50" });
    for (const siteId of SITES) await call("adjust_stock", { itemId: name, siteId, count: 30 });
  }
}

async function headersOfEach({ store: { access }, tenant }) {
  async function bearer(hold) {
    const { token } = await createToken(access, tenant.id, {
      name: "soak",
      role: "gestionnaire",
      rate: HIGHEST_RATE,
      ...hold,
    });
    return { authorization: `Bearer ${token}` };
  }
  const { id } = await addProfile(access, tenant.id, { name: "approver", role: "admin" });
  const approver = { cookie: `millwright_session=${await openSession(access, id)}`, "x-millwright-console": "1" };
  return { free: await bearer(), held: await bearer({ approval: "always" }), approver };
}

/** Runs for so many `seconds`, with a kill every `killEveryMs` or so. Gives every answer, and a checkpoint from halfway. */
export async function soak(app, place, { seconds, killEveryMs }) {
  await furnish(app);
  const headers = await headersOfEach(app);
  // Each outage fills the log with warnings.
  const startServer = () => serveOn(place, { log: "ignore" });
  const servers = [await startServer(), await startServer()];
  const end = performance.now() + seconds * 1000;
  const run = { answers: [], retries: 0, kills: { servers: 0, postgres: 0 } };

  /** An outage is the only failure that is tried again. Any other 5xx is a fault. */
  async function untilAnswered(dice, path, init) {
    for (const deadline = performance.now() + LONGEST_OUTAGE_MS; performance.now() < deadline; run.retries++) {
      const reply = await fetch(`${dice.anyOf(servers).url}/api/${path}`, init)
        .then((response) => response.text())
        .then(JSON.parse, () => ({ code: "UNAVAILABLE" }));
      if (!reply.code || ["VALIDATION", "CONFLICT", "APPROVAL_REQUIRED"].includes(reply.code)) return reply;
      if (reply.code !== "UNAVAILABLE") throw new Error(`${path}: ${reply.message}`);
      await sleep(100);
    }
    throw new Error(`${path} had no answer for ${LONGEST_OUTAGE_MS} ms.`);
  }

  async function work(role, seat) {
    const dice = diceOf(randomAt(seat));
    const post = (path, body, own) =>
      untilAnswered(dice, path, { method: "POST", headers: own, body: JSON.stringify(body) });
    let sent = 0;
    for (let turn = 0; performance.now() < end; turn++) {
      const tag = `${role}${seat}x${turn}`;
      async function send(tool, args, leaves) {
        const reply = await post(`tools/${tool}`, args, { ...headers.free, "idempotency-key": `${seat} ${sent++}` });
        run.answers.push({ tool, tag, leaves, changeId: reply.changeId, refusal: reply.code });
        return reply.code ? undefined : reply;
      }
      async function propose(tool, args, leaves) {
        const { proposalId } = await post(`tools/${tool}`, args, headers.held);
        const show = () => untilAnswered(dice, `proposals/${proposalId}`, { headers: headers.approver });
        const approval = await post(
          `proposals/${proposalId}/approve`,
          { digest: (await show()).digest },
          headers.approver,
        );
        // An approval whose reply was lost is refused when it comes again, with the change that it made.
        const { changeId } = approval;
        run.answers.push({ tool: "proposal:approve", tag, leaves, changeId, refusal: approval.code });
      }
      await AGENTS[role]({ send, propose, dice, tag });
      await sleep(role === "importer" ? 2000 : 20);
    }
  }

  async function killInTurn() {
    const { below } = diceOf(randomAt(CREW.length));
    for (let turn = 0; performance.now() < end; turn++) {
      await sleep(killEveryMs / 2 + below(killEveryMs));
      if (performance.now() > end - seconds * 500)
        run.checkpoint ??= checkpointOf(await verifyChains(app.store, app.tenant.id));
      const victim = turn % 3;
      if (servers[victim]) {
        refuseOwnDeath(servers[victim]);
        await servers[victim].stop("SIGKILL");
        servers[victim] = await startServer();
        run.kills.servers++;
      } else {
        await postgres("stop", "--mode=immediate");
        await postgres("start");
        run.kills.postgres++;
      }
    }
  }

  const outcomes = await Promise.allSettled([killInTurn(), ...CREW.map(work)]);
  const last = servers.map(({ child: { exitCode, signalCode } }) => ({ child: { exitCode, signalCode } }));
  await Promise.all(servers.map((server) => server.stop()));
  last.forEach(refuseOwnDeath);
  const failure = outcomes.find(({ status }) => status === "rejected");
  if (failure) throw failure.reason;
  return run;
}
