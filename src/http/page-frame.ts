import { createHash } from "node:crypto";
import { html, raw } from "hono/html";

const STYLE = `
body{font:16px/1.5 system-ui,sans-serif;color:#1b2430;background:#f4f5f7;margin:0;padding:1rem}
main{max-width:26rem;margin:8vh auto;padding:1.75rem;background:#fff;border:1px solid #dde1e7;border-radius:12px;overflow-wrap:anywhere}
h1{font-size:1.35rem;margin:0 0 1rem}small{color:#566273}label{display:block;margin:1rem 0}
input:not([type=checkbox]){display:block;box-sizing:border-box;width:100%;padding:.6rem;font:inherit;border:1px solid #8590a0;border-radius:8px}
button{font:inherit;padding:.6rem 1rem;margin:.25rem .5rem 0 0;border:1px solid #8590a0;border-radius:8px;background:#fff;color:inherit}
.unseen{position:absolute;left:-100vw}a{color:#0f5c6e}hr{border:0;border-top:1px solid #dde1e7;margin:1.5rem 0}
.primary{background:#0f5c6e;border-color:#0f5c6e;color:#fff}[role=alert]{color:#a3231b;font-weight:600}`;

const POLICY = `default-src 'none'; style-src 'sha256-${createHash("sha256").update(STYLE).digest("base64")}'; base-uri 'none'; frame-ancestors 'none'`;

export const PAGE_HEADERS = {
  "content-security-policy": POLICY,
  "cache-control": "no-store",
  "referrer-policy": "same-origin",
};

export type Markup = ReturnType<typeof html>;

/** Of the pages that the server writes itself. They have no script. */
export const page = ({ language }: { language: string }, title: string, content: Markup) => html`<!doctype html>
<html lang="${language}"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<title>${title} · Millwright</title><style>${raw(STYLE)}</style></head>
<body><main><h1>${title}</h1>${content}</main></body></html>`;
