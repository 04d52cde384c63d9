import type { ToolContext } from "../../../core/tool.js";
import type { Demands } from "../../kernel/demands.js";
import { changesById } from "../../kernel/history/changes.js";
import type { UnitOfWork } from "../../kernel/unit-of-work.js";
import { placesOf } from "./places.js";
import { beyondTechnician, interventionAuthors } from "./technician.js";

export async function demandsOf(work: UnitOfWork, { actorIdsOf }: ToolContext): Promise<Demands> {
  const undone = [...(await changesById(work, work.undoes)).values()];
  const ownIds = undone.length > 0 ? await actorIdsOf(work.caller) : [];
  const undoesOwn = undone.length > 0 && undone.every(({ actorId }) => ownIds.includes(actorId));
  const beyond = await beyondTechnician(work);
  const authors = beyond
    ? []
    : [
        ...undone.map(({ id, actorId, actorName }) => ({ actorId, what: `undo ${id}, which ${actorName} made` })),
        ...(await interventionAuthors(work)),
      ];
  return {
    beyondTechnician: beyond,
    authors: [...new Map(authors.map((author) => [author.actorId, author])).values()],
    places: await placesOf(work, undoesOwn),
  };
}
