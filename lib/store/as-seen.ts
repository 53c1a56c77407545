import { maySomewhere, type Target } from "../model/may";
import { describeRival, type Plan, type Problem } from "../plan/types";
import type { Reader } from "./store";

type Holder = Pick<Reader, "grants">;
type Place = Partial<Omit<Target, "source">>;

/** How Kubernetes spells a service account's user name. The API server quotes it when it refuses a source's account. */
const ACCOUNT = /system:serviceaccount:([a-z0-9-]+):/g;

/** The message, less the names of sources, and the namespaces of service accounts, that these grants do not reach. */
export function messageAsSeen({ grants }: Holder, message: string, { cluster, namespace }: Place = {}): string {
  if (!grants) return message;
  const knows = (place: Partial<Target>): boolean => maySomewhere({ grants }, "viewer", { cluster, ...place });
  return codesIn(message)
    .flatMap(({ source }) => (source === undefined || knows({ namespace, source }) ? [] : [source]))
    .reduce(withoutRival, message)
    .replace(ACCOUNT, (account, home: string) => (knows({ namespace: home }) ? account : "system:serviceaccount:…:"));
}

function withoutRival(message: string, source: string): string {
  return message.replaceAll(describeRival(source), "Another source");
}

export function planAsSeen(holder: Holder, plan: Plan, place: Place): Plan {
  return { ...plan, problems: plan.problems.map((problem) => problemAsSeen(holder, problem, place)) };
}

function problemAsSeen({ grants }: Holder, stored: Problem, { cluster, namespace }: Place): Problem {
  const { source, ...problem } = stored.code ? stored : { ...stored, ...codesIn(stored.message)[0] };
  const message = messageAsSeen({ grants }, problem.message, { cluster, namespace });
  if (source === undefined) return { ...problem, message };
  const isKnown = !grants || maySomewhere({ grants }, "viewer", { cluster, namespace, source });
  return isKnown ? { ...problem, message, source } : { ...problem, message: withoutRival(message, source) };
}

/**
 * What a stored sentence would have had as its problem's `code` and `source`. It is the one place that goes by
 * Driftgate's own wording: older plans have no codes, and a summary or a message in the history is only ever text.
 */
function codesIn(message: string): Pick<Problem, "code" | "source">[] {
  const rivals = [...message.matchAll(/The source "([^"]+)"/g)];
  return [
    ...(message.startsWith("Not checked by the API server. ") ? [{ code: "unverified" as const }] : []),
    ...rivals.map(([, source]) => ({ code: "held-elsewhere" as const, source })),
  ];
}

export function objectAsSeen<Row extends Place & { summary: string; plan?: Plan }>(holder: Holder, row: Row): Row {
  const { summary, plan } = row;
  return { ...row, summary: messageAsSeen(holder, summary, row), ...(plan && { plan: planAsSeen(holder, plan, row) }) };
}

export function previewAsSeen<Preview extends { objects: (Place & { summary: string })[] }>(
  holder: Holder,
  preview: Preview,
): Preview {
  return { ...preview, objects: preview.objects.map((object) => objectAsSeen(holder, object)) };
}
