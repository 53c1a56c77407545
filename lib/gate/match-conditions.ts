import { CLEANERS } from "./exemptions";

export interface MatchCondition {
  name: string;
  /** In CEL. The webhook is called only if every one is true. */
  expression: string;
}

const sizeOf = (object: string, list: string): string =>
  `(has(${object}.metadata.${list}) ? size(${object}.metadata.${list}) : 0)`;
const loses = (list: string): string =>
  `request.operation == 'UPDATE' && ${sizeOf("object", list)} < ${sizeOf("oldObject", list)}`;

/**
 * The API server judges these itself, so deletions finish even while Driftgate is down and the failure policy is
 * `Fail`. The chart holds the same list, and a test compares the two.
 */
const NEVER_WEDGED: MatchCondition[] = [
  { name: "not-cleanup", expression: `!(request.userInfo.username in ${JSON.stringify(CLEANERS)})` },
  {
    // Without --use-service-account-credentials all controllers are one user, and only what they ask tells them apart:
    // emptying a collection, deleting a dependent by its uid, and orphaning one.
    name: "not-cleanup-by-shared-user",
    expression:
      "!(request.userInfo.username == 'system:kube-controller-manager' && (" +
      "request.operation == 'DELETE' && (!has(request.name) || " +
      `has(request.options.preconditions) && ${sizeOf("oldObject", "ownerReferences")} > 0) || ` +
      `${loses("ownerReferences")}))`,
  },
  {
    name: "not-finishing-a-deletion",
    expression:
      "!(request.operation != 'CREATE' && has(oldObject.metadata.deletionTimestamp) && " +
      `(request.operation == 'DELETE' || ${loses("finalizers")}))`,
  },
];

/** What the API server settles without calling the gate. `requesters` are globs of user or group names. */
export function matchConditions(requesters: string[] | undefined): MatchCondition[] {
  if (!requesters) return NEVER_WEDGED;
  const pattern = JSON.stringify(`(?s)^(${requesters.map(patternOf).join("|")})$`);
  const names = "[request.userInfo.username] + (has(request.userInfo.groups) ? request.userInfo.groups : [])";
  return [...NEVER_WEDGED, { name: "chosen-requester", expression: `(${names}).exists(n, n.matches(${pattern}))` }];
}

/** The RE2 pattern that fits what `fitsGlob` does. */
function patternOf(glob: string): string {
  return glob.replace(/\\?./gs, (token) => {
    if (token === "*") return ".*";
    return token === "?" ? "." : token.slice(-1).replace(/[\\.+*?()|[\]{}^$]/, "\\$&");
  });
}
