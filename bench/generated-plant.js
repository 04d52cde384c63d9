import { seededRandom } from "./support.js";

export const PARTS_A_BLOCK = 100_000;
export const MACHINES_A_BLOCK = 500;

export const NOUNS =
  "Roulement Courroie Capteur Pignon Filtre Contacteur Vérin Galet Clapet Ressort Bearing Gasket Coupling Sprocket Nozzle Flange Relay Bracket Bushing Washer".split(
    " ",
  );
export const TRAITS =
  "inox renforcé étanche conique inductif hydraulique pneumatique sealed brass heavy flanged threaded".split(" ");

export const partReference = (index) => `${"ABCDEFGH"[index % 8]}${(index * 7919) % 1_000_003}-${index % 97}`;

/** Adds 100,000 parts in stock and 500 machines of 5 assemblies of 8 parts, or a `share` of that, through the importer. */
export async function addBlock(call, block, share = 1) {
  const [partCount, machineCount] = [PARTS_A_BLOCK * share, MACHINES_A_BLOCK * share];
  const random = seededRandom(block + 1);
  const below = (limit) => Math.floor(random() * limit);
  const first = block * PARTS_A_BLOCK;
  const parts = ["Name;Reference;Price;Supplier;Site;Stock;Minimum"];
  for (let index = first; index < first + partCount; index++) {
    const name = `${NOUNS[below(NOUNS.length)]} ${TRAITS[below(TRAITS.length)]} ${below(900)}x${below(90)}`;
    const stock = [`Site ${below(10)}`, below(10) === 0 ? below(400) / 8 : below(30), below(8)];
    parts.push(
      [name, partReference(index), `${below(500)}.${below(90) + 10}`, `Maker ${below(200)}`, ...stock].join(";"),
    );
  }
  const lines = ["Machine;Site;Level;Name;Reference;Quantity"];
  for (let machine = block * MACHINES_A_BLOCK; machine < block * MACHINES_A_BLOCK + machineCount; machine++) {
    const where = `Line ${machine};Site ${machine % 10}`;
    for (let unit = 0; unit < 5; unit++) {
      lines.push(`${where};1;Unit ${machine}-${unit};U${machine}.${unit};1`);
      for (let part = 0; part < 8; part++)
        lines.push(`${where};2;;${partReference(first + below(partCount))};${1 + below(4)}`);
    }
  }
  for (const [as, rows] of [
    ["pieces", parts],
    ["bom", lines],
  ]) {
    const { errors } = await call("import_table", { as, decimal: "point", csv: rows.join("\n") });
    if (errors.length > 0) throw new Error(JSON.stringify(errors[0]));
  }
}
