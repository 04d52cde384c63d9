import type { Server } from "@modelcontextprotocol/server";
import { invalid } from "../core/errors.js";
import { clip, quote, visibleText } from "../core/text.js";
import { mayRun } from "../gate/permissions.js";
import { protocolError } from "./error-forms.js";
import { PROMPTS, type Prompt } from "./prompt-texts.js";
import type { Session } from "./server.js";

const LONGEST_DETAIL = 2000;
const LANGUAGE = { name: "language", description: "en or fr. By default en" };

function textOf({ text, details }: Prompt, given: Record<string, string>): string {
  const language =
    given.language
      ?.trim()
      .toLowerCase()
      .replace(/[-_].*/s, "") || "en";
  if (language !== "en" && language !== "fr")
    throw protocolError(invalid(`language must be en or fr, not ${quote(language)}`));
  const said = details.flatMap(({ name, label }) => {
    const value = clip(visibleText(given[name] ?? "").trim(), LONGEST_DETAIL);
    return value ? `${label[language]}: ${JSON.stringify(value)}` : [];
  });
  return [text[language], ...said].join("\n");
}

/** They hold nothing of the plant: each only tells an assistant which tools to call. */
export function servePrompts(server: Server, { gate, identify }: Session): void {
  async function visible(): Promise<Prompt[]> {
    const { caller, refusal } = await identify();
    if (refusal) throw protocolError(refusal);
    return PROMPTS.filter(({ needs }) => !caller || mayRun(caller, gate.catalogue.find(needs)));
  }

  server.setRequestHandler("prompts/list", async () => ({
    prompts: (await visible()).map(({ name, title, description, details }) => ({
      name,
      title,
      description,
      arguments: [LANGUAGE, ...details].map((each) => ({
        name: each.name,
        description: each.description,
        required: false,
      })),
    })),
  }));

  server.setRequestHandler("prompts/get", async ({ params }) => {
    const prompts = await visible();
    const prompt = prompts.find(({ name }) => name === params.name);
    const names = prompts.map(({ name }) => name).join(", ") || "none";
    if (!prompt) throw protocolError(invalid(`there is no prompt ${quote(params.name)}. Yours are: ${names}`));
    const text = textOf(prompt, params.arguments ?? {});
    return { description: prompt.description, messages: [{ role: "user", content: { type: "text", text } }] };
  });
}
