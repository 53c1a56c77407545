import { maySomewhere, type Target } from "../api/may";
import type { Plan } from "../plan/plan";
import { withoutRivals } from "../plan/rival";
import type { Reader } from "./store";

type Holder = Pick<Reader, "grants">;
type Place = Partial<Omit<Target, "source">>;

/** How Kubernetes spells a service account's user name. The API server quotes it when it refuses a source's account. */
const ACCOUNT = /system:serviceaccount:([a-z0-9-]+):/g;

/** The message, less the names of sources, and the namespaces of service accounts, that these grants do not reach. */
export function messageAsSeen({ grants }: Holder, message: string, { cluster, namespace }: Place = {}): string {
  if (!grants) return message;
  const knows = (place: Partial<Target>): boolean => maySomewhere({ grants }, "viewer", { cluster, ...place });
  return withoutRivals(message, (source) => knows({ namespace, source })).replace(ACCOUNT, (account, home: string) =>
    knows({ namespace: home }) ? account : "system:serviceaccount:…:",
  );
}

export function planAsSeen(holder: Holder, plan: Plan, place: Place): Plan {
  const problems = plan.problems.map((each) => ({ ...each, message: messageAsSeen(holder, each.message, place) }));
  return { ...plan, problems };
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
