import { entriesAt, get, listAt, textAt, type Json } from "../manifest/json";
import { table } from "./table";

/** A live field that a manifest does not state in full. */
export interface Grant {
  value: Json;
  /** The name of the field that holds it. */
  within: string | undefined;
  /** What the manifest has there. */
  stated: Json | undefined;
}

type Widens = (grant: Grant) => boolean;

const always: Widens = () => true;
const isOn: Widens = ({ value }) => value === true;
const inSecurityContext =
  (wanted: Json): Widens =>
  ({ value, within }) =>
    within === "securityContext" && value === wanted;
const isUnconfined: Widens = ({ value }) => get(value, "type") === "Unconfined";

/** What gives a pod more privilege, by the field's name alone, since custom resources embed pod specs too. */
export const POD_PRIVILEGES = table<Widens>({
  privileged: inSecurityContext(true),
  allowPrivilegeEscalation: inSecurityContext(true),
  runAsUser: inSecurityContext(0),
  runAsNonRoot: inSecurityContext(false),
  procMount: inSecurityContext("Unmasked"),
  seccompProfile: isUnconfined,
  appArmorProfile: isUnconfined,
  seLinuxOptions: ({ value }) => get(value, "type") === "spc_t",
  add: ({ value, within }) => within === "capabilities" && listAt(value).length > 0,
  hostProcess: isOn,
  hostNetwork: isOn,
  hostPID: isOn,
  hostIPC: isOn,
  hostPort: ({ value, within }) => within === "ports" && typeof value === "number" && value > 0,
  hostPath: ({ value }) => textAt(value, "path") !== undefined,
});

/** Whether anything in the value of the field `within` is one of those. A further mount of a host path counts too. */
export function holdsPrivilege(
  value: Json | undefined,
  within: string | undefined,
  hostVolumes: readonly Json[],
): boolean {
  if (Array.isArray(value)) return value.some((item) => holdsPrivilege(item, within, hostVolumes));
  if (within === "volumeMounts") return hostVolumes.includes(get(value, "name") ?? null);
  return entriesAt(value).some(
    ([name, part]) =>
      POD_PRIVILEGES[name]?.({ value: part, within, stated: undefined }) === true ||
      holdsPrivilege(part, name, hostVolumes),
  );
}

/** What widens access or exposure, by `group.Type.field`. Anything added inside these counts too. */
export const ACCESS_AND_EXPOSURE = table<Widens>({
  "rbac.Role.rules": always,
  "rbac.ClusterRole.rules": always,
  "rbac.ClusterRole.aggregationRule": always,
  "rbac.RoleBinding.subjects": always,
  "rbac.ClusterRoleBinding.subjects": always,
  // A narrower selector protects fewer pods.
  "networking.NetworkPolicySpec.podSelector": always,
  "core.ServiceSpec.type": ({ value }) => value !== "ClusterIP",
  "core.ServiceSpec.externalIPs": always,
  "core.ServiceSpec.externalName": always,
  // With none, every address may connect, so only a further range widens.
  "core.ServiceSpec.loadBalancerSourceRanges": ({ stated }) => listAt(stated).length > 0,
});

/** The policies of Cilium, Calico and others have their rules where a NetworkPolicy has. */
export function holdsNetworkRules(kind: string, field: string | undefined): boolean {
  return kind.endsWith("NetworkPolicy") && (field === "ingress" || field === "egress");
}

/** A label can add a ClusterRole's rules to a built-in role, such as `view`. An annotation can unconfine a container. */
export function isWideningMetadata(kind: string, key: string, value: Json | undefined): boolean {
  if (key.startsWith("container.apparmor.security.beta.kubernetes.io/")) return value === "unconfined";
  return kind === "ClusterRole" && key.startsWith("rbac.authorization.k8s.io/aggregate-to-");
}

/** The names of the host paths among a pod spec's volumes. */
export function hostVolumesOf(podSpec: Json | undefined): Json[] {
  return listAt(podSpec, "volumes")
    .filter((volume) => entriesAt(volume, "hostPath").length > 0)
    .flatMap((volume) => textAt(volume, "name") ?? []);
}
