import type { Box } from "../extraction/words.js";
import { type Bitmap, rowsIn, shadeAt } from "./bitmap.js";
import { grown } from "./boxes.js";

/** How much the paper's shade may vary, as a share of the contrast of the ink. */
const ROUGHEST_PAPER = 0.16;

/** Whether a box has dark marks on an even ground, unlike the patches of concrete, rust or foliage. */
export function isOnEvenPaper(page: Bitmap, box: Box, reach: number): boolean {
  const surroundings = rowsIn(page, grown(box, reach));
  const [ink, paper, light] = [
    shadeAt(0.03, rowsIn(page, box)),
    shadeAt(0.62, surroundings),
    shadeAt(0.85, surroundings),
  ];
  return light - paper < ROUGHEST_PAPER * (paper - ink);
}

/** The gaps between letters look like writing in the negative, but they have the shade of what surrounds them. */
export function standsOut(page: Bitmap, box: Box, reach: number): boolean {
  const surroundings = rowsIn(page, grown(box, reach));
  const [ink, usual, light] = [
    shadeAt(0.03, rowsIn(page, box)),
    shadeAt(0.45, surroundings),
    shadeAt(0.85, surroundings),
  ];
  return usual - ink > light - usual && isOnEvenPaper(page, box, reach);
}
