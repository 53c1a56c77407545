import { useEffect, useEffectEvent, useRef, useState, type ReactNode } from "react";
import { Notice } from "@/components/ui/notice";
import { Skeleton } from "@/components/ui/skeleton";
import styles from "./diff-view.module.css";
import type { MountedDiff } from "./mount-diff";
import { preloadDiff } from "./preload";
import type { Compared } from "./render-diff";

// Monaco is then read and compiled while the page hydrates, rather than afterwards.
if (typeof window !== "undefined") preloadDiff();

interface Props {
  compared: Compared;
  inline: boolean;
  rightName: string;
  chosen: string | null;
  onChoose: (path: string) => void;
}

export function DiffEditor({ compared, inline, rightName, chosen, onChoose }: Props): ReactNode {
  const host = useRef<HTMLDivElement>(null);
  const [diff, setDiff] = useState<MountedDiff>();
  const [failure, setFailure] = useState<string>();
  const choose = useEffectEvent(onChoose);

  useEffect(() => {
    let mounted: MountedDiff | undefined;
    let wanted = true;
    import("./mount-diff")
      .then(({ mountDiff }) => {
        if (!wanted || !host.current) return;
        mounted = mountDiff(host.current, compared, { inline, rightName }, (path) => choose(path));
        setDiff(mounted);
      })
      .catch((error: unknown) => setFailure(String(error)));
    return () => {
      wanted = false;
      mounted?.dispose();
      setDiff(undefined);
    };
  }, [compared, inline, rightName]);

  useEffect(() => diff?.choose(chosen), [diff, chosen]);

  return (
    <>
      {failure && (
        <Notice tone="red" title="The diff could not be shown.">
          Reload the page to try again. {failure}
        </Notice>
      )}
      {!diff && !failure && <Skeleton label="Loading the diff" />}
      <div ref={host} className={styles.editor} />
    </>
  );
}
