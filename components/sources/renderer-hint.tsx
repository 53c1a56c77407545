import { Lightbulb } from "lucide-react";
import type { ReactNode } from "react";
import { Button } from "@/components/ui/button";
import { Notice } from "@/components/ui/notice";
import type { Renderer } from "@/lib/model/records";
import styles from "./form.module.css";

export const RENDERER_NAMES: Record<Renderer, string> = {
  plain: "Plain manifests",
  kustomize: "Kustomize",
  helm: "Helm",
  flux: "Flux",
  argocd: "Argo CD",
};

const FOUND: Record<Renderer, string> = {
  plain: "This folder has no chart or kustomization.",
  kustomize: "This folder is a kustomization.",
  helm: "This folder is a Helm chart.",
  flux: "This folder has Flux Kustomizations or HelmReleases. The Flux renderer also shows what they deploy.",
  argocd: "This folder has Argo CD Applications. The Argo CD renderer also shows what they deploy.",
};

interface Props {
  /** As the server gave it, with a preview or with its failure. */
  suggested: unknown;
  /** Empty for "Detect", which finds all but Flux and Argo CD by itself. */
  chosen: string;
  onChoose: (renderer: Renderer) => void;
}

export function RendererHint({ suggested, chosen, onChoose }: Props): ReactNode {
  const renderer = (Object.keys(FOUND) as Renderer[]).find((each) => each === suggested);
  if (!renderer || renderer === chosen) return null;
  // Between these three and a renderer that follows a controller, the one that was chosen shows more.
  const isDetected = renderer !== "flux" && renderer !== "argocd";
  if (isDetected && ["", "flux", "argocd"].includes(chosen)) return null;
  return (
    <div className={styles.hint}>
      <Notice tone="blue" icon={Lightbulb}>
        {FOUND[renderer]}
      </Notice>
      <Button onClick={() => onChoose(renderer)}>Preview with {RENDERER_NAMES[renderer]}</Button>
    </div>
  );
}
