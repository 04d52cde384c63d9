import { ModelUnavailable } from "./embedders/embedder.js";

export const byKeyword = (reason: string) => ({ notice: `Searched by keyword only: ${reason}.` });

export function afterFailure(error: unknown) {
  if (!(error instanceof ModelUnavailable))
    return byKeyword("the embedding model is not available, and the server's log says why");
  return { notice: `Searched by keyword only: the embedding model is not available. ${error.advice}` };
}
