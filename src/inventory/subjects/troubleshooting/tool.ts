import { z } from "zod";
import { ToolError } from "../../../core/errors.js";
import { nonEmpty, text } from "../../../core/inputs.js";
import { distinct, filled, firstOf, keysOf } from "../../../core/lists.js";
import { plural, sentences } from "../../../core/text.js";
import type { ToolContext } from "../../../core/tool.js";
import { inventoryTool, type Services } from "../../kernel/tool.js";
import { recordId } from "../../search/find.js";
import { documentIndex } from "../documents/searching.js";
import { fittingFirst, type Passages, passagesOn, quotedIn, textOfPassage } from "./passages.js";
import { closestRepairs } from "./past-repairs.js";
import { fitted } from "./size.js";
import { stepsFor } from "./steps.js";
import { isEmpty, type Symptom } from "./symptom.js";

const HITS_CONSIDERED = 8;
const CANDIDATES_SHOWN = 15;

/** Any one of these tools would show the caller the same. */
const SHOWN_BY = {
  documents: ["search_documents"],
  projects: ["search_docs"],
  repairs: ["list_interventions"],
  parts: ["get_bom", "list_stock"],
  openComments: ["list_comments"],
  due: ["list_due"],
  meter: ["get_machine"],
};

function mayRun({ permitted }: ToolContext, tool: string): boolean {
  try {
    return Boolean(permitted(tool));
  } catch (error) {
    if (error instanceof ToolError) return false;
    throw error;
  }
}

async function searchPassages(
  services: Services,
  context: ToolContext,
  symptom: Symptom,
  contents: string[],
  inProjects: boolean,
) {
  const query = symptom.keywords;
  const index = contents.length > 0 && (await documentIndex(services, context.caller.tenantId));
  const [attached, ofProjects] = await Promise.all([
    index ? index.search(query, HITS_CONSIDERED, contents) : undefined,
    inProjects ? services.searchProjects(context, query, HITS_CONSIDERED) : undefined,
  ]);
  const found: Passages = { attached: attached?.hits ?? [], ofProjects: ofProjects?.hits ?? [] };
  // That no passage has these words is what an empty section says.
  const notices = [attached?.isPartial ? attached.notice : undefined, ...(ofProjects?.notices ?? [])];
  return { found, notices };
}

// It stays with the server, which has the embedding model, and hands over each part that may be large.
export const troubleshoot = inventoryTool({
  name: "troubleshoot",
  description:
    'Start here when a machine has a fault. Give the call as it was said, such as "sealer line 1 North, fault E217": it finds the machine, the manual\'s pages, what fixed it before, the parts with their stock and bin, open comments and what is due. An empty section means that nothing was found.',
  effect: "read",
  toolset: "browse",
  input: z.strictObject({ query: nonEmpty(text(2000)), machineId: recordId.optional() }),
  async execute(call, context, services) {
    const open = keysOf(SHOWN_BY).filter((section) => SHOWN_BY[section].some((tool) => mayRun(context, tool)));
    const step = stepsFor(services, context);
    const scene = await step("scene", call);
    const hasProjects = open.includes("projects") && (await services.projectsOf(context.caller)).length > 0;
    const withheld = distinct([
      open.includes("documents") ? undefined : hasProjects ? "documents" : "passages",
      ...(["repairs", "parts", "openComments", "due"] as const).filter((section) => !open.includes(section)),
    ]);
    if ("candidates" in scene) {
      const notice = "It is not clear which machine is meant. Ask which, then give its id as machineId.";
      const candidates = firstOf("candidates", scene.candidates, { shown: CANDIDATES_SHOWN });
      return fitted({ machine: null, ...candidates, notice }, {}, withheld);
    }

    const { machine, machineIds, symptom, documents, understood, doubt } = scene;
    const { idsByContent, inOcr } = open.includes("documents") ? documents : { idsByContent: new Map(), inOcr: 0 };
    const contents = isEmpty(symptom) ? [] : [...idsByContent.keys()];
    const { found, notices } = await searchPassages(
      services,
      context,
      symptom,
      contents,
      hasProjects && !isEmpty(symptom),
    );
    found.ofProjects = fittingFirst(found.ofProjects, scene.ownNames ?? "").slice(0, HITS_CONSIDERED / 2);
    const nearness =
      symptom.terms.length > 0 ? await (await services.indexes()).nearness(context.caller.tenantId) : undefined;
    async function nearAmong(texts: string[]) {
      const { near = new Map<string, number>(), notice } =
        (texts.length > 0 && (await nearness?.to(symptom.text, texts))) || {};
      notices.push(notice);
      return near;
    }

    const passages = passagesOn(
      symptom,
      found,
      await nearAmong([...found.attached, ...found.ofProjects].map(textOfPassage)),
    );
    const clues = {
      machineIds,
      machine,
      symptom,
      quoted: quotedIn(symptom, passages),
      comparesMeaning: nearness !== undefined,
    };
    const past = open.includes("repairs")
      ? await step("repairs", clues)
      : { repairs: [], partIds: [], hasOthers: false };
    const evidence = closestRepairs(past, clues, await nearAmong(past.repairs.map((repair) => repair.text)));
    const report = await step("report", { ...clues, attached: passages.attached, idsByContent, evidence, open });

    const notice = sentences(
      doubt,
      evidence.length === 0 &&
        past.hasOthers &&
        "None of its past breakdowns is like this one. list_interventions gives them.",
      evidence.length === 0 &&
        machine &&
        !isEmpty(symptom) &&
        open.includes("repairs") &&
        "Other machines may have had it: give list_interventions the code or one word of the symptom as query.",
      evidence.some(({ matchedBy }) => matchedBy === "meaning") &&
        "A repair that is matched by meaning has none of the words, and may be unrelated.",
      passages.isOnlyByMeaning && "The passages were found by meaning alone, and may be unrelated.",
      inOcr > 0 && `OCR has not finished ${plural(inOcr, "document")}.`,
      ...distinct(notices),
    );
    const whole = <Entry>(shown: Entry[]) => ({ shown, total: shown.length });
    const { repairs, parts, openComments, due } = report;
    const sections = {
      passages: whole([...report.passages, ...passages.ofProjects]),
      repairs: whole(repairs),
      parts,
      openComments,
      due,
    };
    return fitted({ machine: report.machine, ...filled({ notice, understood }) }, sections, withheld);
  },
});
