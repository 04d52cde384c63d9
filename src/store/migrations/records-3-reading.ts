import type { Migration } from "../migrate.js";
import { PLANNER_STATISTICS } from "./dialect.js";

const IS_READ_AS_TYPED = `"pageCount" > 0 and exists (
  select 1 from documents where documents."tenantId" = blobs."tenantId" and "contentHash" = hash
  and "mediaType" in ('text/markdown', 'text/plain'))`;

export const READING: Migration = (engine) => [
  ...[`"waitsFor" text`, `"pageProblems" text`].map((column) => `alter table blobs add column ${column}`),
  ...["textVersion", "ocrDone", "ocrTotal"].map(
    (column) => `alter table blobs add column "${column}" integer not null default 0`,
  ),
  ...["problem", "ocr"].map((column) => `alter table "blobPages" add column ${column} text`),
  `create index waiting_blobs on blobs ("tenantId", "textVersion") where "waitsFor" is not null`,
  // Earlier readers changed what some pages say, and left scans and several formats unread.
  `update blobs set "waitsFor" = 'reading', "textVersion" = 1 where not (${IS_READ_AS_TYPED})`,
  ...(engine === "sqlite" ? PLANNER_STATISTICS : []),
];
