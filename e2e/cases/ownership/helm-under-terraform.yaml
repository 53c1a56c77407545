title: Helm is a deployer under the name of Terraform's provider too.
history:
  - by: terraform-provider-helm_v2.12.1_x5
    create:
      apiVersion: v1
      kind: ConfigMap
      metadata: { name: x }
      data: { a: b, c: d }
desired: { apiVersion: v1, kind: ConfigMap, metadata: { name: x }, data: { a: b } }
expect: { verdict: update, triggers: [data.c] }
