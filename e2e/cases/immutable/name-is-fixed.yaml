title: An object that must have one particular name can still be recreated.
setup:
  - apiVersion: apiextensions.k8s.io/v1
    kind: CustomResourceDefinition
    metadata: { name: singles.$NS.example.com }
    spec:
      group: $NS.example.com
      scope: Namespaced
      names: { kind: Single, plural: singles }
      versions:
        - name: v1
          served: true
          storage: true
          schema:
            openAPIV3Schema:
              type: object
              x-kubernetes-validations: [{ rule: self.metadata.name == 'x' }]
              properties:
                spec:
                  type: object
                  properties: { r: { type: string, x-kubernetes-validations: [{ rule: self == oldSelf }] } }
  - { apiVersion: v1, kind: ConfigMap, metadata: { name: p0 } }
  - { apiVersion: v1, kind: ConfigMap, metadata: { name: p1 } }
  - { apiVersion: v1, kind: ConfigMap, metadata: { name: p2 } }
  - { apiVersion: v1, kind: ConfigMap, metadata: { name: p3 } }
  - { apiVersion: v1, kind: ConfigMap, metadata: { name: p4 } }
  - { apiVersion: v1, kind: ConfigMap, metadata: { name: p5 } }
  - { apiVersion: v1, kind: ConfigMap, metadata: { name: p6 } }
  - { apiVersion: v1, kind: ConfigMap, metadata: { name: p7 } }
  - { apiVersion: v1, kind: ConfigMap, metadata: { name: p8 } }
  - { apiVersion: v1, kind: ConfigMap, metadata: { name: p9 } }
  - { apiVersion: v1, kind: ConfigMap, metadata: { name: p10 } }
  - { apiVersion: v1, kind: ConfigMap, metadata: { name: p11 } }
  - { apiVersion: v1, kind: ConfigMap, metadata: { name: p12 } }
  - { apiVersion: v1, kind: ConfigMap, metadata: { name: p13 } }
  - { apiVersion: v1, kind: ConfigMap, metadata: { name: p14 } }
  - { apiVersion: v1, kind: ConfigMap, metadata: { name: p15 } }
  - { apiVersion: v1, kind: ConfigMap, metadata: { name: p16 } }
  - { apiVersion: v1, kind: ConfigMap, metadata: { name: p17 } }
  - { apiVersion: v1, kind: ConfigMap, metadata: { name: p18 } }
  - { apiVersion: v1, kind: ConfigMap, metadata: { name: p19 } }
  - { apiVersion: v1, kind: ConfigMap, metadata: { name: p20 } }
  - { apiVersion: v1, kind: ConfigMap, metadata: { name: p21 } }
  - { apiVersion: v1, kind: ConfigMap, metadata: { name: p22 } }
  - { apiVersion: v1, kind: ConfigMap, metadata: { name: p23 } }
  - { apiVersion: v1, kind: ConfigMap, metadata: { name: p24 } }
  - { apiVersion: v1, kind: ConfigMap, metadata: { name: p25 } }
  - { apiVersion: v1, kind: ConfigMap, metadata: { name: p26 } }
  - { apiVersion: v1, kind: ConfigMap, metadata: { name: p27 } }
  - { apiVersion: v1, kind: ConfigMap, metadata: { name: p28 } }
  - { apiVersion: v1, kind: ConfigMap, metadata: { name: p29 } }
  - { apiVersion: v1, kind: ConfigMap, metadata: { name: p30 } }
  - { apiVersion: v1, kind: ConfigMap, metadata: { name: p31 } }
  - { apiVersion: v1, kind: ConfigMap, metadata: { name: p32 } }
  - { apiVersion: v1, kind: ConfigMap, metadata: { name: p33 } }
  - { apiVersion: v1, kind: ConfigMap, metadata: { name: p34 } }
  - { apiVersion: v1, kind: ConfigMap, metadata: { name: p35 } }
  - { apiVersion: v1, kind: ConfigMap, metadata: { name: p36 } }
  - { apiVersion: v1, kind: ConfigMap, metadata: { name: p37 } }
  - { apiVersion: v1, kind: ConfigMap, metadata: { name: p38 } }
  - { apiVersion: v1, kind: ConfigMap, metadata: { name: p39 } }
settleSeconds: 2
history:
  - by: helm
    create:
      apiVersion: $NS.example.com/v1
      kind: Single
      metadata: { name: x }
      spec: { r: a }
desired:
  apiVersion: $NS.example.com/v1
  kind: Single
  metadata: { name: x }
  spec: { r: b }
expect: { verdict: recreate, triggers: [spec.r] }
