import { randomBytes } from "node:crypto";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { startControlPlane } from "../../lib/sandbox/control-plane";
import { ADMIN, kubeconfigOf } from "../../lib/sandbox/credentials";
import { kubectlOn } from "../../lib/sandbox/programs";
import { adminClient } from "./admin";
import { auditLog } from "./audit-log";
import { removeFolder, temporaryFolder } from "./temporary-folder";
import { until } from "./until";

/** Enough to reach a running control plane from another process. */
export interface ClusterAddress {
  dir: string;
  bin: string;
}

const RBAC = "rbac.authorization.k8s.io";
const uniqueName = (prefix: string) => `${prefix}-${randomBytes(4).toString("hex")}`;

export function testCluster({ dir, bin }: ClusterAddress) {
  const adminKubeconfig = kubeconfigOf(dir, ADMIN.name);
  const admin = adminClient(adminKubeconfig);

  /** A kubeconfig with a token of that service account. */
  async function accountKubeconfig(namespace: string, name: string) {
    const path = `/api/v1/namespaces/${namespace}/serviceaccounts/${name}/token`;
    const config = JSON.parse(readFileSync(adminKubeconfig, "utf8"));
    config.users[0].user.token = (await admin.send("POST", path, { spec: {} })).status.token;
    const kubeconfig = kubeconfigOf(dir, `${namespace}.${name}`);
    writeFileSync(kubeconfig, JSON.stringify(config));
    return kubeconfig;
  }

  return {
    accountKubeconfig,
    /** For the code under test: the user `driftgate`, who may do anything, and whom the audit log tells from the admin. */
    kubeconfig: kubeconfigOf(dir, "driftgate"),
    admin,
    /** Real kubectl, as the admin: `kubectl(["apply", "-f", "-"], text)`. */
    kubectl: kubectlOn(join(bin, "kubectl"), adminKubeconfig),
    audit: auditLog(join(dir, "audit.log"), admin),
    /** The envtest release has no controller manager: nothing collects garbage, or makes ReplicaSets and Pods. */
    hasControllers: existsSync(join(bin, "kube-controller-manager")),

    /** Makes a namespace that no other test uses, and gives its name. */
    async namespace(prefix = "test") {
      const name = uniqueName(prefix);
      await admin.create({ apiVersion: "v1", kind: "Namespace", metadata: { name } });
      await admin.apply({ apiVersion: "v1", kind: "ServiceAccount", metadata: { name: "default", namespace: name } });
      return name;
    },

    /** Installs a CustomResourceDefinition, and waits until discovery and OpenAPI both show its kind. */
    async installCrd(crd) {
      await admin.apply(crd);
      const { group, names, versions } = crd.spec;
      for (const { name } of versions.filter(({ served }) => served)) {
        for (const path of [`/apis/${group}/${name}`, `/openapi/v3/apis/${group}/${name}`]) {
          await until(`${names.kind} in ${path}`, async () => {
            const document = await admin.send("GET", path).catch(() => ({}));
            return JSON.stringify(document).includes(`"kind":"${names.kind}"`);
          });
        }
      }
    },

    /** A new user with only these RBAC rules, in one namespace or else everywhere. `role` is there to change or delete. */
    async restrictedUser(rules: object[], namespace?: string) {
      const name = uniqueName("restricted");
      const account = await admin.create({ apiVersion: "v1", kind: "ServiceAccount", metadata: { name } });
      const kind = namespace ? "Role" : "ClusterRole";
      const common = { apiVersion: `${RBAC}/v1`, metadata: { name, namespace } };
      const role = await admin.create({ ...common, kind, rules });
      const subjects = [{ kind: "ServiceAccount", name, namespace: account.metadata.namespace }];
      await admin.create({ ...common, kind: `${kind}Binding`, subjects, roleRef: { apiGroup: RBAC, kind, name } });

      const user = `system:serviceaccount:default:${name}`;
      for (const { apiGroups, resources, verbs, resourceNames } of rules.filter((rule) => rule.resources)) {
        const [resource, subresource] = resources[0].split("/");
        const resourceAttributes = {
          namespace,
          group: apiGroups[0],
          resource,
          subresource,
          verb: verbs[0],
          name: resourceNames?.[0],
        };
        const review = {
          apiVersion: "authorization.k8s.io/v1",
          kind: "SubjectAccessReview",
          metadata: {},
          spec: { user, resourceAttributes },
        };
        await until(`the rights of ${name}`, async () => (await admin.create(review)).status.allowed);
      }

      return { user, kubeconfig: await accountKubeconfig("default", name), role };
    },
  };
}

export type TestCluster = ReturnType<typeof testCluster>;

/** A control plane of the caller's own, for a test that restarts or breaks it. Others use `sharedCluster`. */
export async function startTestCluster({ controllers = true } = {}) {
  const dir = temporaryFolder();
  const users = [{ name: "driftgate", groups: ["system:masters"] }];
  const start = () =>
    startControlPlane({ dir, users, controllers, auditLog: join(dir, "audit.log"), say: console.log });
  let plane = await start();
  const address = { dir, bin: plane.bin };

  return {
    ...testCluster(address),
    ...(!controllers && { hasControllers: false }),
    address,
    /** Kills the servers, runs `meanwhile`, and starts them again on the same port and state. */
    async restart(meanwhile?: () => Promise<unknown>) {
      await plane.stop();
      await meanwhile?.();
      plane = await start();
    },
    async stop() {
      await plane.stop();
      removeFolder(dir);
    },
  };
}
