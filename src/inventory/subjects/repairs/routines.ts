import { because, ToolError } from "../../../core/errors.js";
import { listed } from "../../../core/lists.js";
import { fold, quote } from "../../../core/text.js";
import type { Entity, Routine } from "../../../store/inventory-tables.js";
import { mention } from "../../kernel/kinds.js";
import type { Reader } from "../../kernel/reader.js";

export const routineNamed = (routines: Routine[], name: string) =>
  routines.find((routine) => fold(routine.name) === fold(name));

export const routinesOf = (machine: Entity, routines: Routine[]) =>
  `The ${mention(machine)} has ${listed(routines.map(({ name }) => JSON.stringify(name))) || "none"}`;

export async function findRoutine(reader: Reader, machine: Entity, name: string): Promise<Routine> {
  const routines = await reader.owned("routines", [machine.id]);
  const routine = routineNamed(routines, name);
  if (routine) return routine;
  throw because(
    new ToolError(
      "NOT_FOUND",
      `Routine not found: ${quote(name)}. ${routinesOf(machine, routines)}. set_routine makes one.`,
    ),
    { code: "NO_MATCH", given: name, argument: "routine" },
  );
}

export const partsOfRoutine = async (reader: Reader, { ownerId, name }: Routine) =>
  (await reader.owned("routineParts", [ownerId])).filter(({ routine }) => fold(routine) === fold(name));
