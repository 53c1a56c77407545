# A fully typed custom resource: defaults, every list and map type, a quantity, a nullable field and numbers.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: { name: routers.cases.example.com }
spec:
  group: cases.example.com
  scope: Namespaced
  names: { kind: Router, plural: routers }
  versions:
    - name: v1
      served: true
      storage: true
      subresources: { status: {} }
      schema:
        openAPIV3Schema:
          type: object
          properties:
            status: { type: object, x-kubernetes-preserve-unknown-fields: true }
            spec:
              type: object
              properties:
                description: { type: string }
                timeoutSeconds: { type: integer, default: 30 }
                idleSeconds: { type: integer, nullable: true, default: 60 }
                maxBytes: { type: integer, format: int64 }
                bufferSize:
                  anyOf: [{ type: integer }, { type: string }]
                  pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                  x-kubernetes-int-or-string: true
                healthPort: { anyOf: [{ type: integer }, { type: string }], x-kubernetes-int-or-string: true }
                tracing:
                  type: object
                  properties: { sampleRate: { type: number }, verbose: { type: boolean } }
                plugin: { type: object, x-kubernetes-preserve-unknown-fields: true }
                selector: { type: object, additionalProperties: { type: string }, x-kubernetes-map-type: atomic }
                hosts: { type: array, items: { type: string }, x-kubernetes-list-type: set }
                listeners:
                  type: array
                  x-kubernetes-list-type: map
                  x-kubernetes-list-map-keys: [port, protocol]
                  items:
                    type: object
                    required: [port]
                    properties:
                      port: { type: integer }
                      protocol: { type: string, default: TCP }
                      name: { type: string }
                      certificate: { type: string }
                routes:
                  type: array
                  items:
                    type: object
                    properties:
                      path: { type: string }
                      backends:
                        type: array
                        items:
                          type: object
                          properties:
                            name: { type: string }
                            kind: { type: string, default: Service }
                            weight: { type: integer, default: 1 }
