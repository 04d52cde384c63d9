import { createToken, HIGHEST_RATE } from "../../dist/access/tokens.js";
import { App } from "../../dist/app.js";
import { callerOf, serveOn } from "../load.js";
import { isProduct, PARTS_A_MACHINE } from "./building.js";
import { diceOf, machineAt, partAt, randomAt } from "./parts.js";

/** Records of a plant, drawn in the same order at every run. */
export function drawsFrom({ parts }) {
  const dice = diceOf(randomAt(7));
  function anyIndex(isWanted) {
    const index = dice.below(parts);
    return isWanted(index) ? index : anyIndex(isWanted);
  }
  const partWith = (...words) => partAt(anyIndex((at) => !isProduct(at) && words.every((word) => partAt(at)[word])));
  const anyMachine = () => machineAt(dice.below(parts / PARTS_A_MACHINE));
  let made = 0;
  return {
    ...dice,
    partWith,
    piece: () => partWith().reference,
    product: () => partAt(anyIndex(isProduct)).reference,
    anyMachine,
    machine: () => anyMachine().name,
    composant: () => dice.anyOf(anyMachine().assemblies),
    newName: () => `Essai ${Date.now().toString(36)}${++made}`,
  };
}

/** Starts a real server on a plant. `call` goes to it over MCP with a token, and `app` is for what goes round it. */
export async function served(place, nodeOptions) {
  const app = await App.open({ ...place, embeddings: "off" });
  const tokenWith = async (hold) =>
    (
      await createToken(app.store.access, app.tenant.id, {
        name: "bench",
        role: "gestionnaire",
        rate: HIGHEST_RATE,
        ...hold,
      })
    ).token;
  const [token, heldToken] = [await tokenWith(), await tokenWith({ approval: "always" })];
  const server = await serveOn(place, { nodeOptions });
  return {
    ...place,
    ...drawsFrom(place),
    ...server,
    app,
    token,
    call: callerOf(server.url, token),
    heldToken,
    close: () => Promise.all([server.stop(), app.close()]),
  };
}
