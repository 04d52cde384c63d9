import { extname } from "node:path";

const OFFICE = "application/vnd.openxmlformats-officedocument";

/** By the name's ending, never by what a client claims. No type that a browser would run is here. */
export const MEDIA_TYPES = new Map([
  [".pdf", "application/pdf"],
  [".docx", `${OFFICE}.wordprocessingml.document`],
  [".xlsx", `${OFFICE}.spreadsheetml.sheet`],
  [".md", "text/markdown"],
  [".markdown", "text/markdown"],
  [".txt", "text/plain"],
  [".csv", "text/csv"],
  [".png", "image/png"],
  [".jpg", "image/jpeg"],
  [".jpeg", "image/jpeg"],
  [".webp", "image/webp"],
]);

export const mediaTypeOf = (name: string) => MEDIA_TYPES.get(extname(name).toLowerCase()) ?? "application/octet-stream";
