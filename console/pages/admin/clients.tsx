import { useState } from "react";
import { Link } from "react-router";
import { useAdmin } from "../../api/reads";
import { useSession } from "../../api/session";
import { type Phrase, t } from "../../text/translate";
import { Copyable } from "../../ui/copyable";
import { Card, PageFrame } from "../../ui/layout";
import { Loaded, Notice } from "../../ui/states";

const PLACEHOLDER = "YOUR_TOKEN";

const CLIENTS: Record<string, [name: string, where: Phrase]> = {
  "claude-code": ["Claude Code", "Run this in a terminal. Without a token, then type /mcp to sign in."],
  "claude-desktop": ["Claude Desktop", "Add a custom connector with this address, then sign in."],
  chatgpt: ["ChatGPT", "In developer mode, add an MCP server with this address and OAuth."],
  codex: ["Codex", "Add this to ~/.codex/config.toml. Without a token, then run: codex mcp login millwright"],
  cursor: ["Cursor", "Add this to ~/.cursor/mcp.json."],
  vscode: ["VS Code", "Add this to the file that “MCP: Open User Configuration” opens."],
};

/** A real token is put in here, and never travels in an address. */
export function SetUps({ token }: { token?: string }) {
  const { publicUrl } = useSession();
  const [chosen, choose] = useState("claude-code");
  const url = new URL("mcp", publicUrl ?? location.href).href;
  const query = useAdmin<Record<string, string | null>>("clients", {
    url,
    token: token || !publicUrl ? PLACEHOLDER : null,
  });
  return (
    <Card title={t("Set-up")}>
      <div className="actions">
        {Object.entries(CLIENTS).map(([client, [name]]) => (
          <button key={client} type="button" aria-pressed={client === chosen} onClick={() => choose(client)}>
            {name}
          </button>
        ))}
      </div>
      <Loaded query={query}>
        {({ [chosen]: text }) =>
          text ? (
            <>
              <p>{t(CLIENTS[chosen]?.[1] ?? "Set-up")}</p>
              <Copyable text={text.replace(PLACEHOLDER, token ?? PLACEHOLDER)} />
            </>
          ) : (
            <Notice>
              {t(
                "This assistant connects from the internet. The server needs a tunnel, and --public-url with its HTTPS address.",
              )}
            </Notice>
          )
        }
      </Loaded>
    </Card>
  );
}

export function Clients() {
  const { publicUrl } = useSession();
  const below = publicUrl ? (
    t("Each person signs in with their own profile.")
  ) : (
    <Link to="/admin/tokens">{t("Create a token to get these lines with it filled in.")}</Link>
  );
  return (
    <PageFrame title={t("Assistants")} below={below}>
      <SetUps />
    </PageFrame>
  );
}
