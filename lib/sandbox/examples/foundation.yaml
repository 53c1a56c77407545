# What the examples stand on. No source tracks these.
apiVersion: v1
kind: Namespace
metadata:
  name: shop
---
apiVersion: v1
kind: Namespace
metadata:
  name: streaming
---
apiVersion: v1
kind: Namespace
metadata:
  name: telemetry
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: brokers.streaming.example.com
spec:
  group: streaming.example.com
  scope: Namespaced
  names: { kind: Broker, plural: brokers }
  versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: object
          properties:
            spec:
              type: object
              properties:
                replicas: { type: integer }
                image: { type: string }
                config: { type: object, x-kubernetes-preserve-unknown-fields: true }
                metrics:
                  type: object
                  properties:
                    port: { type: integer }
                    path: { type: string }
---
# Like ZooKeeper's. The schema has no defaults and marks no quantities, so only rules can tell what is equal.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: ensembles.streaming.example.com
spec:
  group: streaming.example.com
  scope: Namespaced
  names: { kind: Ensemble, plural: ensembles }
  versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: object
          properties:
            spec:
              type: object
              properties:
                replicas: { type: integer }
                clusterDomain: { type: string }
                image:
                  type: object
                  properties:
                    repository: { type: string }
                    tag: { type: string }
                ports: &objects
                  type: array
                  items: &object { type: object, x-kubernetes-preserve-unknown-fields: true }
                pod:
                  type: object
                  properties:
                    serviceAccountName: { type: string }
                    affinity: *object
                    env: *objects
                    tolerations: *objects
                    nodeSelector: &strings { type: object, additionalProperties: { type: string } }
                    resources:
                      type: object
                      properties:
                        requests: *strings
                        limits: *strings
                storageType: { type: string, enum: [ephemeral, persistence] }
                ephemeral:
                  type: object
                  properties:
                    medium: { type: string }
                    sizeLimit: { type: string }
                persistence:
                  type: object
                  properties:
                    reclaimPolicy: { type: string }
                    size: { type: string }
