import { z } from "zod";
import { uniqueNames } from "./names";
import { textSchema } from "./server";

const clusterSettingsSchema = z
  .strictObject({
    name: textSchema.max(253).describe("What sources, roles and pages call the cluster"),
    kubeconfig: textSchema.optional().describe("The kubeconfig file. Without it, KUBECONFIG or ~/.kube/config"),
    context: textSchema.optional().describe("The context. Without it, the current one of `kubeconfig`"),
    inCluster: z.boolean().optional().describe("Use the pod's service account"),
  })
  .refine(
    ({ kubeconfig, context, inCluster = false }) => inCluster === ((kubeconfig ?? context) === undefined),
    "Give either `inCluster: true`, or one or both of `kubeconfig` and `context`",
  );

export const clustersSchema = z.array(clusterSettingsSchema).superRefine(uniqueNames("cluster"));
