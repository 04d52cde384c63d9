/** Each from 0 to 255. */
export type Colour = [red: number, green: number, blue: number];

export const BLACK: Colour = [0, 0, 0];
export const WHITE: Colour = [255, 255, 255];

export const areAlike = (a: Colour, b: Colour, slack = 8) =>
  a.every((part, index) => Math.abs(part - (b[index] ?? 0)) <= slack);

/** Each name, and the hue in degrees at which it ends. */
const HUES = Object.entries({ red: 18, orange: 45, yellow: 70, green: 170, blue: 260, purple: 335 });

export function colourName([red, green, blue]: Colour): string {
  const [most, least] = [Math.max(red, green, blue), Math.min(red, green, blue)];
  if (most - least < 30) return most < 80 ? "black" : "grey";
  const radians = Math.atan2(Math.sqrt(3) * (green - blue), 2 * red - green - blue);
  const hue = ((radians * 180) / Math.PI + 360) % 360;
  return HUES.find(([, end]) => hue < end)?.[0] ?? "red";
}
