import { expect, test } from "vitest";
import { newPlace } from "../support/places.js";
import { serve } from "../support/program.js";

test.each([
  ["Iron", 1],
  ["Jod", 0],
])(
  "on the Node release %s, the log stays JSON, and tells %i time that OAuth's library is unsupported",
  async (lts, times) => {
    const release = `data:text/javascript,Object.defineProperty(process,'release',{value:{name:'node',lts:'${lts}'}})`;
    const args = ["serve", "--public-url", "https://plant.example"];
    const server = await serve(await newPlace({ postgres: false }), args, { NODE_OPTIONS: `--import ${release}` });
    await server.stop();
    const lines = (await server.stderr).split("\n").filter(Boolean);
    expect(lines.map((line) => JSON.stringify(JSON.parse(line)))).toEqual(
      Array(times).fill(expect.stringContaining("support only LTS releases")),
    );
  },
);
