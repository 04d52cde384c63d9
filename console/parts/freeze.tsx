import { OctagonPause, Play } from "lucide-react";
import { useSession } from "../api/session";
import { useStatus } from "../api/status";
import { Submit } from "../forms/submit";
import { moment } from "../text/format";
import { t } from "../text/translate";
import { Action } from "../ui/dialog";

const Freeze = () => (
  <Action text={t("Freeze the agents")} Icon={OctagonPause} look="alarm">
    <Submit verb="Freeze now" isDangerous save={(write) => write.send("POST", "admin/freeze", {})}>
      <p>{t("No agent or application can change the inventory until an administrator unfreezes it.")}</p>
      <p>{t("They can still read, and people in the console can still write.")}</p>
    </Submit>
  </Action>
);

const Unfreeze = () => (
  <Action text={t("Unfreeze")} Icon={Play}>
    <Submit verb="Unfreeze" save={(write) => write.send("DELETE", "admin/freeze")}>
      <p>{t("Agents and applications can write again at once. Revoke first any that you do not trust.")}</p>
    </Submit>
  </Action>
);

export function FreezeSwitch() {
  const status = useStatus();
  if (!useSession().administers) return null;
  return status?.frozen ? <Unfreeze /> : <Freeze />;
}

/** On a narrow screen the top bar has room only for an icon, so the pages about agents spell it out. */
export const FreezeInWords = () =>
  !useStatus()?.frozen && (
    <div className="narrow-only">
      <FreezeSwitch />
    </div>
  );

export function FrozenBanner() {
  const { frozenAt, frozenBy } = useStatus() ?? {};
  if (!frozenAt) return null;
  return (
    <div role="status" className="notice warn">
      <OctagonPause />
      <div>
        <strong>{t("Frozen since {0}, by {1}", moment(frozenAt), frozenBy ?? "")}</strong>
        <p>{t("Agents cannot write, and no proposal can be approved. People in the console can still write.")}</p>
        <FreezeSwitch />
      </div>
    </div>
  );
}
