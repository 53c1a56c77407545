import { EyeOff, FileUp } from "lucide-react";
import type { ReactNode } from "react";
import { Empty } from "@/components/ui/empty";
import { mayEverywhere } from "@/lib/model/may";
import { useIdentity } from "../access/identity";

const PUSH = `curl -X PUT "$URL/api/v1/sources/app" -H "Authorization: Bearer $TOKEN" \\
  --json '{"type": "push"}'
curl -X PUT "$URL/api/v1/sources/app/manifests" -H "Authorization: Bearer $TOKEN" \\
  --data-binary @manifests.yaml`;

export function NoSources(): ReactNode {
  if (!mayEverywhere(useIdentity(), "viewer")) {
    return (
      <Empty icon={EyeOff} title="None that you may see">
        Your roles have limits, and Driftgate tracks nothing within them.
      </Empty>
    );
  }
  return (
    <Empty icon={FileUp} title="No manifests are loaded yet">
      <p>Let Driftgate find what Helm, Flux, Argo CD and kubectl have deployed:</p>
      <pre>driftgate serve --kubeconfig FILE --discover</pre>
      <p>Or add a git repository on the Sources page, or start Driftgate with your files:</p>
      <pre>driftgate serve --kubeconfig FILE -f manifests/</pre>
      <p>Or push them to this server, with its address and your token:</p>
      <pre>{PUSH}</pre>
      <p>Driftgate writes nothing until you approve.</p>
    </Empty>
  );
}
