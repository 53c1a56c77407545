// Go tells "unset" from a zero only in a pointer field, and schemas do not say which fields those are.
// Nearly every string is a plain field and nearly every number and flag a pointer, so these list the exceptions.

/** Strings, as `group.Type.field`, in which `""` is a value of its own. */
export const MEANINGFUL_EMPTY_STRINGS: ReadonlySet<string> = fieldsOf({
  "core.PersistentVolumeClaimSpec": "storageClassName",
});

/** Numbers and flags in which `0` or `false` means unset. */
export const UNSET_ZEROS: ReadonlySet<string> = fieldsOf({
  "core.ServicePort": "nodePort targetPort",
  "core.Probe": "initialDelaySeconds timeoutSeconds periodSeconds successThreshold failureThreshold",
});

function fieldsOf(types: Record<string, string>): Set<string> {
  return new Set(
    Object.entries(types).flatMap(([type, fields]) => fields.split(" ").map((field) => `${type}.${field}`)),
  );
}
