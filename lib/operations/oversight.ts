import type { Download } from "../api/facade";
import type { OVERSIGHT } from "../api/contracts/oversight";
import { listFights } from "../fights/list";
import { mayEverywhere } from "../model/may";
import type { AuditFilter } from "../model/records";
import { refuseIf } from "../model/requirement";
import { listPolicies } from "../review/read";
import { mayEditValues } from "../model/source-rights";
import { listAudit, listAuditUsers } from "../store/audit";
import { listDrifts } from "../store/drifts";
import { listHistory } from "../store/history";
import type { Reader } from "../store/store";
import { fightInFull } from "./fought-object";
import type { Handlers, Viewer } from "./handler";

export const oversightHandlers: Handlers<typeof OVERSIGHT> = {
  listFights: { run: ({ seen, query }) => listFights(seen, query) },
  getFight: { run: (context) => fightInFull(context.params.id, context.seen, context) },
  listDrifts: { run: ({ seen, query }) => listDrifts(seen, query) },
  listHistory: { run: ({ caller, seen, query }) => listHistory(seen, query, { withValues: mayEditValues(caller) }) },
  listAudit: {
    check: checkAuditor,
    run: ({ store, caller, query }) => listAudit(store, query, { withValues: mayEditValues(caller) }),
  },
  listAuditUsers: { check: checkAuditor, run: ({ store }) => listAuditUsers(store) },
  exportAudit: { check: checkAuditor, run: ({ store, query }) => auditFile(store, query) },
  listPolicies: { run: ({ store, caller }) => listPolicies(store, caller) },
};

function checkAuditor({ caller }: Viewer): void {
  refuseIf(mayEverywhere(caller, "admin") ? null : "The audit log needs the admin role with no limit.");
}

/** JSON Lines, oldest first. A page is read only when the client has taken the one before. */
export function auditFile(reader: Reader, filter: AuditFilter): Download {
  let cursor: string | undefined;
  const text = new ReadableStream<Uint8Array>({
    async pull(controller) {
      const { items, nextCursor } = await listAudit(reader, { ...filter, cursor, limit: 1000 }, { order: "asc" });
      controller.enqueue(Buffer.from(items.map((entry) => `${JSON.stringify(entry)}\n`).join("")));
      if (nextCursor === null) controller.close();
      else cursor = nextCursor;
    },
  });
  return { name: "driftgate-audit.jsonl", type: "application/jsonl", text };
}
