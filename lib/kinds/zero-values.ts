// Go tells "unset" from a zero only in a pointer field, and schemas do not say which fields those are.
// Most strings are plain fields and most numbers and flags pointers, so these list the exceptions in Kubernetes 1.34.

/** Strings, as `group.Type.field`, in which `""` is a value of its own. */
export const MEANINGFUL_EMPTY_STRINGS: ReadonlySet<string> = fieldsOf({
  "admissionregistration.ServiceReference": "path",
  "apiextensions.CustomResourceDefinitionVersion": "deprecationWarning",
  "apiextensions.CustomResourceSubresourceScale": "labelSelectorPath",
  "apiextensions.JSONSchemaProps": "$ref x-kubernetes-list-type x-kubernetes-map-type",
  "apiextensions.ServiceReference": "path",
  "apiextensions.ValidationRule": "reason",
  "apiextensions.WebhookClientConfig": "url",
  "autoscaling.HPAScalingRules": "selectPolicy",
  "batch.CronJobSpec": "timeZone",
  "batch.JobSpec": "completionMode managedBy podReplacementPolicy",
  "batch.PodFailurePolicyOnExitCodesRequirement": "containerName",
  "batch.SuccessPolicyRule": "succeededIndexes",
  "certificates.CertificateSigningRequestSpec": "request",
  "coordination.LeaseSpec": "holderIdentity preferredHolder strategy",
  "core.AppArmorProfile": "localhostProfile",
  "core.AzureDiskVolumeSource": "cachingMode fsType kind",
  "core.AzureFilePersistentVolumeSource": "secretNamespace",
  "core.CSIVolumeSource": "fsType",
  "core.ClusterTrustBundleProjection": "name signerName",
  "core.Container": "restartPolicy",
  "core.EndpointAddress": "nodeName",
  "core.EndpointPort": "appProtocol",
  "core.EphemeralContainer": "restartPolicy",
  "core.GlusterfsPersistentVolumeSource": "endpointsNamespace",
  "core.ISCSIPersistentVolumeSource": "initiatorName",
  "core.ISCSIVolumeSource": "initiatorName",
  "core.Lifecycle": "stopSignal",
  "core.LocalVolumeSource": "fsType",
  "core.PersistentVolumeClaimSpec": "storageClassName volumeAttributesClassName volumeMode",
  "core.PersistentVolumeSpec": "volumeAttributesClassName volumeMode",
  "core.PodDNSConfigOption": "value",
  "core.PodResourceClaim": "resourceClaimName resourceClaimTemplateName",
  "core.PodSecurityContext": "fsGroupChangePolicy seLinuxChangePolicy supplementalGroupsPolicy",
  "core.PodSpec": "hostnameOverride preemptionPolicy runtimeClassName",
  "core.SeccompProfile": "localhostProfile",
  "core.SecurityContext": "procMount",
  "core.ServicePort": "appProtocol",
  "core.ServiceSpec": "internalTrafficPolicy ipFamilyPolicy loadBalancerClass trafficDistribution",
  "core.TopologySpreadConstraint": "nodeAffinityPolicy nodeTaintsPolicy",
  "core.TypedLocalObjectReference": "apiGroup",
  "core.TypedObjectReference": "apiGroup namespace",
  "core.VolumeMount": "mountPropagation recursiveReadOnly",
  "core.WindowsSecurityContextOptions": "gmsaCredentialSpec gmsaCredentialSpecName runAsUserName",
  "discovery.Endpoint": "hostname nodeName zone",
  "discovery.EndpointPort": "appProtocol protocol",
  "networking.HTTPIngressPath": "pathType",
  "networking.IngressClassParametersReference": "apiGroup namespace scope",
  "networking.IngressSpec": "ingressClassName",
  "networking.NetworkPolicyPort": "protocol",
  "policy.PodDisruptionBudgetSpec": "unhealthyPodEvictionPolicy",
  "resource.Device": "nodeName",
  "resource.DeviceClassSpec": "extendedResourceName",
  "resource.DeviceConstraint": "distinctAttribute matchAttribute",
  "resource.ResourceSliceSpec": "nodeName",
  "scheduling.PriorityClass": "preemptionPolicy",
  "storage.CSIDriverSpec": "fsGroupPolicy",
  "storage.StorageClass": "reclaimPolicy volumeBindingMode",
  "storage.VolumeAttachmentSource": "persistentVolumeName",
});

/** Numbers and flags in which `0` or `false` means unset. */
export const UNSET_ZEROS: ReadonlySet<string> = fieldsOf({
  "apiextensions.CustomResourceColumnDefinition": "priority",
  "apiextensions.CustomResourceDefinitionSpec": "preserveUnknownFields",
  "apiextensions.CustomResourceDefinitionVersion": "deprecated",
  "apiextensions.JSONSchemaProps":
    "exclusiveMaximum exclusiveMinimum nullable uniqueItems x-kubernetes-embedded-resource " +
    "x-kubernetes-int-or-string",
  "apiregistration.APIServiceSpec": "insecureSkipTLSVerify",
  "apps.DaemonSetSpec": "minReadySeconds",
  "apps.DeploymentSpec": "minReadySeconds paused",
  "apps.ReplicaSetSpec": "minReadySeconds",
  "apps.StatefulSetSpec": "minReadySeconds",
  "core.AWSElasticBlockStoreVolumeSource": "partition readOnly",
  "core.AzureFilePersistentVolumeSource": "readOnly",
  "core.AzureFileVolumeSource": "readOnly",
  "core.CSIPersistentVolumeSource": "readOnly",
  "core.CephFSPersistentVolumeSource": "readOnly",
  "core.CephFSVolumeSource": "readOnly",
  "core.CinderPersistentVolumeSource": "readOnly",
  "core.CinderVolumeSource": "readOnly",
  "core.Container": "stdin stdinOnce tty",
  "core.ContainerPort": "hostPort",
  "core.EphemeralContainer": "stdin stdinOnce tty",
  "core.Event": "count",
  "core.EventSeries": "count",
  "core.FCVolumeSource": "readOnly",
  "core.FlexPersistentVolumeSource": "readOnly",
  "core.FlexVolumeSource": "readOnly",
  "core.GCEPersistentDiskVolumeSource": "partition readOnly",
  "core.GlusterfsPersistentVolumeSource": "readOnly",
  "core.GlusterfsVolumeSource": "readOnly",
  "core.ISCSIPersistentVolumeSource": "chapAuthDiscovery chapAuthSession readOnly",
  "core.ISCSIVolumeSource": "chapAuthDiscovery chapAuthSession readOnly",
  "core.NFSVolumeSource": "readOnly",
  "core.NodeSpec": "unschedulable",
  "core.PersistentVolumeClaimVolumeSource": "readOnly",
  "core.PodSpec": "hostIPC hostNetwork hostPID",
  "core.PortworxVolumeSource": "readOnly",
  "core.Probe": "failureThreshold initialDelaySeconds periodSeconds successThreshold timeoutSeconds",
  "core.QuobyteVolumeSource": "readOnly",
  "core.RBDPersistentVolumeSource": "readOnly",
  "core.RBDVolumeSource": "readOnly",
  "core.ReplicationControllerSpec": "minReadySeconds",
  "core.ScaleIOPersistentVolumeSource": "readOnly sslEnabled",
  "core.ScaleIOVolumeSource": "readOnly sslEnabled",
  "core.ServicePort": "nodePort targetPort",
  "core.ServiceSpec": "healthCheckNodePort publishNotReadyAddresses",
  "core.StorageOSPersistentVolumeSource": "readOnly",
  "core.StorageOSVolumeSource": "readOnly",
  "core.VolumeMount": "readOnly",
  "events.Event": "deprecatedCount",
  "flowcontrol.FlowSchemaSpec": "matchingPrecedence",
  "flowcontrol.QueuingConfiguration": "handSize queueLengthLimit queues",
  "flowcontrol.ResourcePolicyRule": "clusterScope",
  "meta.ObjectMeta": "generation",
  "networking.ServiceBackendPort": "number",
  "resource.DeviceSubRequest": "count",
  "resource.ExactDeviceRequest": "count",
  "scheduling.PriorityClass": "globalDefault",
});

// Custom resources embed Kubernetes' types and copy their names, so in those a field's name is all there is to go by.

/** Flags and numbers whose zero is the same as leaving them out. */
export const PLAIN_NAMES = namesOf(
  "suspend paused hostNetwork hostPID hostIPC hostPort privileged readOnly stdin stdinOnce tty nodePort " +
    "minReadySeconds initialDelaySeconds publishNotReadyAddresses insecureSkipVerify insecureSkipTLSVerify",
);

/** Fields that mean something else when they are left out than their zero does. */
export const POINTER_NAMES = namesOf(
  "allowPrivilegeEscalation automountServiceAccountToken enableServiceLinks hostUsers runAsNonRoot runAsUser " +
    "runAsGroup fsGroup allocateLoadBalancerNodePorts replicas minReplicas parallelism backoffLimit weight " +
    "maxSurge maxUnavailable minAvailable revisionHistoryLimit terminationGracePeriodSeconds tolerationSeconds " +
    "ttlSecondsAfterFinished storageClassName volumeAttributesClassName ingressClassName runtimeClassName",
);

export const MAP_NAMES = namesOf("labels annotations matchLabels nodeSelector limits requests");

function namesOf(names: string): ReadonlySet<string> {
  return new Set(names.split(" "));
}

function fieldsOf(types: Record<string, string>): Set<string> {
  return new Set(
    Object.entries(types).flatMap(([type, fields]) => fields.split(" ").map((field) => `${type}.${field}`)),
  );
}
