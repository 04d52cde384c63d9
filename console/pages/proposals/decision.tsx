import { useMutation } from "@tanstack/react-query";
import { Check, X } from "lucide-react";
import { useRef, useState } from "react";
import { type ApiError, readAgain, type Values, withoutBlanks } from "../../api/client";
import { useStatus } from "../../api/status";
import type { Proposal } from "../../api/types";
import { newKey, useWriterWith } from "../../api/writer";
import type { Field } from "../../forms/fields";
import { Form } from "../../forms/form";
import { Submit } from "../../forms/submit";
import { t } from "../../text/translate";
import { Action } from "../../ui/dialog";
import { Notice, Problem } from "../../ui/states";

const COMMENT: Field[] = [{ name: "comment", control: "long", hint: t("Optional. The agent is told it.") }];

type Verdict = { verb: "approve" | "reject"; body: Values };

/** It outlives the buttons, which go as soon as the proposal is no longer pending. */
export function useDecision(id: string) {
  const [key] = useState(newKey);
  const writerWith = useWriterWith();
  return useMutation<unknown, ApiError, Verdict>({
    mutationFn: ({ verb, body }) => writerWith(key).send("POST", `proposals/${id}/${verb}`, body),
    // A refusal too may mean that the proposal or the freeze has changed. The buttons stay busy until that shows.
    async onSettled(_, error) {
      await readAgain();
      if (!error || error.details.status) scrollTo(0, 0);
    },
  });
}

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
  // One that is already decided is for the page to tell of.
  const reject = (values: Values) =>
    send({ verb: "reject", body: withoutBlanks(values) }).catch(
      (met: ApiError) => met.details.status ?? Promise.reject(met),
    );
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
          <Form verb="Reject" fields={COMMENT} save={(_, values) => reject(values)} isQuiet />
        </Action>
        {mayApprove &&
          (unseenPages > 0 ? (
            <Action text={t("Approve")} Icon={Check} look="primary">
              <Submit verb="Approve it all" save={approve} isQuiet>
                <Notice tone="warn">
                  <strong>{unseen}</strong>
                  <p>{t("Approving applies every page.")}</p>
                </Notice>
              </Submit>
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
