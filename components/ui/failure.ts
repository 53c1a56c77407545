import { isApiError } from "@/lib/model/error";

/** Whether the server has said no. With no answer, or a proxy's, a request may have been carried out all the same. */
export function isRefusal(error: Error): boolean {
  return !isApiError(error) || error.problem.status < 500;
}

/** The title over a request that failed. `refused` says that nothing was done, so it is used only where that is known. */
export function titleOfFailure(error: Error, refused: string): string {
  return isRefusal(error) ? refused : "It is not known whether this went through.";
}
