import { maySomewhere, type Target } from "../api/may";
import type { Plan } from "../plan/plan";
import { withoutRivals } from "../plan/rival";
import type { Reader } from "./store";

type Holder = Pick<Reader, "grants">;
type Place = Partial<Omit<Target, "source">>;

/** The message, less the names of sources that these grants do not reach at that place. */
export function messageAsSeen({ grants }: Holder, message: string, { cluster, namespace }: Place = {}): string {
  return withoutRivals(
    message,
    (source) => !grants || maySomewhere({ grants }, "viewer", { cluster, namespace, source }),
  );
}

export function objectAsSeen<Row extends Place & { summary: string; plan?: Plan }>(holder: Holder, row: Row): Row {
  const { summary, plan } = row;
  const problems = plan?.problems.map((each) => ({ ...each, message: messageAsSeen(holder, each.message, row) }));
  return { ...row, summary: messageAsSeen(holder, summary, row), ...(plan && { plan: { ...plan, problems } }) };
}

export function previewAsSeen<Preview extends { objects: (Place & { summary: string })[] }>(
  holder: Holder,
  preview: Preview,
): Preview {
  return { ...preview, objects: preview.objects.map((object) => objectAsSeen(holder, object)) };
}
