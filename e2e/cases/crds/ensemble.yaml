# A ZooKeeper-like cluster. The schema has no defaults: its operator writes them into the spec.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: { name: ensembles.cases.example.com }
spec:
  group: cases.example.com
  scope: Namespaced
  names: { kind: Ensemble, plural: ensembles }
  versions:
    - name: v1
      served: true
      storage: true
      subresources: { status: {} }
      schema:
        openAPIV3Schema:
          type: object
          properties:
            status: &open { type: object, x-kubernetes-preserve-unknown-fields: true }
            spec:
              type: object
              properties:
                replicas: { type: integer }
                clusterDomain: { type: string }
                config: *open
                ports: &list { type: array, items: *open }
                image:
                  type: object
                  properties: { repository: { type: string }, tag: { type: string }, pullPolicy: { type: string } }
                clientService: &service
                  type: object
                  properties:
                    annotations: &strings { type: object, additionalProperties: { type: string } }
                headlessService: *service
                storageType: { type: string }
                ephemeral:
                  type: object
                  properties:
                    medium: { type: string }
                    sizeLimit: &quantity
                      anyOf: [{ type: integer }, { type: string }]
                      pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                      x-kubernetes-int-or-string: true
                persistence:
                  type: object
                  properties:
                    reclaimPolicy: { type: string }
                    annotations: *strings
                    claim:
                      type: object
                      properties:
                        accessModes: { type: array, items: { type: string } }
                        storageClassName: { type: string }
                        volumeMode: { type: string }
                        resources: &resources
                          type: object
                          properties:
                            requests: { type: object, additionalProperties: *quantity }
                            limits: { type: object, additionalProperties: *quantity }
                pod:
                  type: object
                  properties:
                    labels: *strings
                    nodeSelector: *strings
                    serviceAccountName: { type: string }
                    affinity: *open
                    env: *list
                    tolerations: *list
                    resources: *resources
