import { useMutation } from "@tanstack/react-query";
import { Check, X } from "lucide-react";
import { useRef } from "react";
import { type ApiError, readAgain, request, type Values, withoutBlanks } from "../../api/client";
import { useStatus } from "../../api/status";
import type { Proposal } from "../../api/types";
import type { Field } from "../../forms/fields";
import { Form, STAY, Submit } from "../../forms/form";
import { t } from "../../text/translate";
import { Action, useClose } from "../../ui/dialog";
import { Notice, Problem } from "../../ui/states";

const COMMENT: Field[] = [{ name: "comment", control: "long", hint: t("Optional. The agent is told it.") }];

type Verdict = { verb: "approve" | "reject"; body: Values };

/** It outlives the buttons, which go as soon as the proposal is no longer pending. */
export const useDecision = (id: string) =>
  useMutation<unknown, ApiError, Verdict>({
    mutationFn: ({ verb, body }) => request("POST", `proposals/${id}/${verb}`, body),
    // A refusal too may mean that the proposal or the freeze has changed. The buttons stay busy until that shows.
    async onSettled(_, error) {
      await readAgain();
      if (!error || error.details.status) scrollTo(0, 0);
    },
  });

interface DecisionProps {
  proposal: Proposal;
  decision: ReturnType<typeof useDecision>;
  unseenPages: number;
}

export function Decision({ proposal, decision, unseenPages }: DecisionProps) {
  const { digest, mayApprove, mayReject, pageCount } = proposal;
  const { mutateAsync, error, variables, isPending } = decision;
  const isFrozen = useStatus()?.frozen;
  // A second click can come before the render that would tell it of the first.
  const sending = useRef<Promise<unknown>>(null);
  if (!mayReject)
    return <Notice>{t("You cannot decide on this: it takes the right to make this change yourself.")}</Notice>;

  function send(verdict: Verdict) {
    sending.current ??= mutateAsync(verdict).finally(() => {
      sending.current = null;
    });
    return sending.current;
  }
  // Its refusal shows above the buttons.
  const approve = () => send({ verb: "approve", body: { digest } }).catch(() => {});
  const reject = (values: Values) => send({ verb: "reject", body: withoutBlanks(values) });
  const refusal = variables?.verb === "approve" ? error : null;
  const unseen = t("Pages of changes that you have not seen: {0} of {1}", unseenPages, pageCount);
  return (
    <div className="decision">
      {refusal?.code === "FROZEN"
        ? isFrozen && (
            <Problem
              error={refusal}
              headline="The inventory is frozen, so this stays pending. An administrator must unfreeze it first."
            />
          )
        : refusal && <Problem error={refusal} />}
      {!mayApprove && <p>{t("It was asked with your password, so someone else must approve it.")}</p>}
      {mayApprove && unseenPages > 0 && <p className="unread">{unseen}</p>}
      <div className="actions">
        <Action text={t("Reject")} Icon={X}>
          <Form verb="Reject" fields={COMMENT} save={reject} />
        </Action>
        {mayApprove &&
          (unseenPages > 0 ? (
            <Action text={t("Approve")} Icon={Check} look="primary">
              <ApproveUnseen warning={unseen} approve={approve} />
            </Action>
          ) : (
            <button type="button" className="primary" aria-busy={isPending} onClick={approve}>
              <Check /> {t("Approve")}
            </button>
          ))}
      </div>
    </div>
  );
}

/** It closes whatever the answer, which the page then words, and so it has no "Done" of its own. */
function ApproveUnseen({ warning, approve }: { warning: string; approve(): Promise<unknown> }) {
  const close = useClose();
  const save = () =>
    approve()
      .then(close)
      .then(() => STAY);
  return (
    <Submit verb="Approve it all" save={save}>
      <Notice tone="warn">
        <strong>{warning}</strong>
        <p>{t("Approving applies every page.")}</p>
      </Notice>
    </Submit>
  );
}
