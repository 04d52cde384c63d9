import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { embedderFor } from "../../dist/search/embedders/choice.js";
import { DEFAULT_MODEL } from "../../dist/search/embedders/default-model.js";
import { overStdio } from "../support/clients.js";
import { atEnd, newFolder, newPlace } from "../support/places.js";
import { openServer } from "../support/plant.js";
import { run, runJson } from "../support/program.js";

const LONG = 600_000;
const using = (MILLWRIGHT_EMBEDDINGS, env) => ({ env: { MILLWRIGHT_EMBEDDINGS, ...env } });

const faults = (codes, cause) => Object.fromEntries(codes.map((code) => [`${code}.md`, `Fault ${code}: ${cause}`]));

const PAGES = {
  "heat.md": "The controller cuts the motor when the temperature passes 110 degrees.",
  "belts.md": "Replace the drive belts every year, all three together.",
  "winter.md": "Before the first frost, drain the water from the hoses and store them indoors.",
  "vidange.md": "Vidanger l'huile du réducteur à chaud, toutes les 4 000 heures.",
  "consignation.md": "Avant d'intervenir, couper le sectionneur et y poser son cadenas.",
  "moteur.md": "Le moteur est livré sur une palette. Conserver la facture pour la garantie.",
  "eau.md": "La facture d'eau de l'usine est payée chaque trimestre.",
  "errors.md": "What to do when an error code or a fault is shown on the screen: note it, and call the supplier.",
  "parts.md": "| Item | Reference |\n|---|---|\n| 12 | 6205-2RS |\n| 13 | KX4471 |",
  "bearings.md": "Ball bearings such as the 6206-2RS are sealed and greased for life.",
  "E-217.md": "Sonde de la mâchoire coupée (E-217).",
  ...faults(["E-216", "E-218", "E-271"], "the machine shows this error code on its screen."),
};

describe("with no setting", () => {
  let [place, folder, search, indexing] = [];
  beforeAll(async () => {
    [place, folder] = [await newPlace(), newFolder(PAGES)];
    await runJson(place, ["project", "add", "manual", folder]);
    indexing = await run(place, ["project", "index", "manual"], using(""));
    const { call } = await (await openServer({ place, embeddings: "" })).connect();
    search = (query) => call("search_docs", { query });
  }, LONG);
  const modelFolder = () => join(place.home, "models", DEFAULT_MODEL);

  test("the model is downloaded, with its progress, and search is hybrid", () => {
    expect(indexing.stdout).toContain("Search mode: hybrid");
    expect(indexing.stderr).toContain("model.safetensors, 100% of 214 MB");
  });

  test.each([
    ["overheating", "heat.md"],
    ["quand faut-il changer les courroies ?", "belts.md"],
    ["le moteur s'arrête quand il chauffe trop", "heat.md"],
    ["que faire de l'eau des tuyaux avant le gel ?", "winter.md"],
    ["what does the error code E217 on the screen mean?", "E-217.md"],
    ["sealed ball bearing 6205-2RS", "parts.md"],
    ["kx4471", "parts.md"],
  ])("%s finds %s", async (query, path) => {
    const { mode, hits } = await search(query);
    expect([mode, hits[0].path]).toEqual(["hybrid", path]);
  });

  // A page with one common word of the question comes before these, or the model itself hesitates.
  test.each([
    ["machine overheating", "heat.md"],
    ["how often should the gearbox oil be changed?", "vidange.md"],
    ["lock out the power before working on the machine", "consignation.md"],
  ])("%s has %s, which shares no word with it, among its five hits", async (query, path) => {
    expect((await search(query)).hits.map((hit) => hit.path)).toContain(path);
  });

  test("its vectors are those that PyTorch makes of the same weights", async () => {
    const embedder = embedderFor(undefined, place.home, console);
    atEnd(() => embedder.close());
    const texts = ["Quel couple de serrage pour la vis M8 ?", "Fault E-217:\n\nthe probe  reads 25 µm ± 2 °C, l’huile"];
    const vectors = await embedder.embed([...texts, "pompe ".repeat(2000)], "passage");
    const close = (values) => values.map((value) => expect.closeTo(value, 4));
    expect(vectors.map((vector) => [...vector.subarray(0, 6)])).toEqual([
      close([-0.10753, 0.08264, 0.04413, 0.02492, 0.03104, 0.0105]),
      close([-0.05482, 0.00494, 0.0463, 0.07342, 0.03994, -0.04518]),
      Array(6).fill(expect.any(Number)),
    ]);
  });

  test(
    "a copy of its folder serves a closed network",
    async () => {
      const copy = newFolder();
      cpSync(modelFolder(), copy, { recursive: true });
      const { call } = await overStdio(await newPlace(), ["docs", folder], using(copy, { HF_ENDPOINT: "closed" }));
      await expect
        .poll(async () => (await call("search_docs", { query: "overheating" })).hits[0]?.path, { timeout: 60_000 })
        .toBe("heat.md");
    },
    LONG,
  );

  test(
    "a file that was altered is downloaded again",
    async () => {
      const path = join(modelFolder(), "1_Pooling", "config.json");
      const right = readFileSync(path, "utf8");
      writeFileSync(path, "{}");
      expect((await run(place, ["doctor"], using(""))).stdout).toContain(`${DEFAULT_MODEL} answers`);
      expect(readFileSync(path, "utf8")).toBe(right);
    },
    LONG,
  );
});

test(
  "a hub id with ONNX weights or plain ones, and a folder, each get an index of their own",
  async () => {
    const place = await newPlace();
    await runJson(place, ["project", "add", "manual", newFolder(PAGES)]);
    const [onnx, plain] = ["Xenova/all-MiniLM-L6-v2", "sentence-transformers/all-MiniLM-L6-v2"];
    const folder = join(place.home, "models", onnx);
    async function expectHybrid(model, env) {
      expect((await runJson(place, ["project", "index", "manual"], using(model, env))).mode, model).toBe("hybrid");
      const { mode, hits } = await runJson(
        place,
        ["call", "search_docs", '{"query":"overheating"}'],
        using(model, env),
      );
      expect([mode, hits[0].path], model).toEqual(["hybrid", "heat.md"]);
    }
    await expectHybrid(onnx);
    await expectHybrid(plain);
    // What is downloaded needs no network, and a file may bear the version of a later exporter.
    const weights = join(folder, "onnx", "model_quantized.onnx");
    writeFileSync(weights, readFileSync(weights).fill(10, 1, 2));
    await expectHybrid(onnx, { HF_ENDPOINT: "closed" });
    await expectHybrid(folder);
  },
  LONG,
);
