// Writes test/released/N.json, once, when release N is made. Usage: node scripts/record-interface.js N
import { writeFileSync } from "node:fs";
import { bearer } from "../test/support/clients.js";
import { interfaceOf } from "../test/support/interface.js";
import { cleanUp, newPlace } from "../test/support/places.js";
import { openPublicServer } from "../test/support/whole-plant.js";

const server = await openPublicServer(await newPlace({ postgres: false }));
const recorded = await interfaceOf(server, bearer(await server.token()));
const file = new URL(`../test/released/${process.argv[2]}.json`, import.meta.url);
writeFileSync(file, `${JSON.stringify(recorded, null, 2)}\n`, { flag: "wx" });
await cleanUp();
