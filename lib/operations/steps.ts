import type { STEPS } from "../api/contracts/steps";
import { ApiError } from "../model/error";
import { may } from "../model/may";
import { requireRole } from "../model/requirement";
import { getRevision } from "../review/read";
import { getHookReport } from "../store/hook-runs";
import { findProgress, placesIn } from "../store/progress";
import { getRevisionRow } from "../store/revisions";
import type { Handlers, Services, Viewer } from "./handler";
import { requireRoleForReconciliation } from "./review";

export const stepHandlers: Handlers<typeof STEPS> = {
  retryStep: {
    check: checkMayActOnStep,
    async run({ engines, caller, seen, params: { id, step } }) {
      const { source } = await getRevisionRow(seen, id);
      await engines.of(source).retryStep({ source, revisionId: id, stepId: step }, caller);
      return getRevision(seen, id);
    },
  },
  skipStep: {
    check: checkMayActOnStep,
    async run({ engines, caller, seen, params: { id, step }, body }) {
      const { source } = await getRevisionRow(seen, id);
      await engines.of(source).skipStep({ source, revisionId: id, stepId: step }, caller, body.reason);
      return getRevision(seen, id);
    },
  },
  getHookReport: {
    check: (context) => requireRoleForReconciliation(context, "approver", context.params.id),
    run: ({ seen, params }) => getHookReport(seen, params.id),
  },
};

/** A hook is for whoever may approve it. Any other step bears on all of its revision, so it needs the role for all of that. */
async function checkMayActOnStep({
  store,
  caller,
  seen,
  params,
}: Services & Viewer & { params: { id: string; step: string } }): Promise<void> {
  const { source, cluster } = await getRevisionRow(seen, params.id);
  const step = (await findProgress(store, params.id))?.steps.find(({ id }) => id === params.step);
  const places = step?.kind === "hook" && step.object ? [step.object] : await placesIn(store, source);
  if (places.length === 0) requireRole(caller, "approver", { source, cluster });
  if (places.some(({ namespace }) => !may(caller, "approver", { source, cluster, namespace })))
    throw new ApiError("forbidden", "That needs the approver role for every object that the step bears on.");
}
