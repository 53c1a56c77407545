import { useQuery } from "@tanstack/react-query";
import { Check, LoaderCircle } from "lucide-react";
import type { ReactNode } from "react";
import { useIdentity } from "@/components/access/identity";
import { api } from "@/components/live/api";
import { mayEverywhere } from "@/lib/model/may";
import styles from "./form.module.css";

const SHOWN = 5;

/** The last steps of a preview that is under way. */
export function FetchProgress({ name, cluster }: { name: string; cluster: string }): ReactNode {
  const { data } = useQuery({
    queryKey: ["settings-progress", name, cluster],
    queryFn: () =>
      api("GET /sources/{name}/settings/progress", { params: { name }, query: { cluster: cluster || undefined } }),
    // Between two steps of the server's there may be none, and the list should not flicker.
    structuralSharing: (before, now) => ((now as { steps: string[] }).steps.length > 0 ? now : (before ?? now)),
    enabled: mayEverywhere(useIdentity(), "admin"),
    refetchInterval: 400,
    gcTime: 0,
    retry: false,
  });
  const steps = data?.steps.length ? data.steps : ["Starting"];
  return (
    <ol className={styles.progress} aria-label="Progress" aria-live="polite">
      {steps.slice(-SHOWN).map((step, index, shown) => (
        <li key={step}>
          {index === shown.length - 1 ? <LoaderCircle data-turning /> : <Check />}
          {step}
        </li>
      ))}
    </ol>
  );
}
