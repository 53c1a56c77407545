title: Line breaks in a Secret's base64 do not trigger.
history:
  - by: tool
    object: &unchanged
      apiVersion: v1
      kind: Secret
      metadata: { name: login }
      data:
        password: |
          YS1sb25nLWV4YW1wbGUtdmFs
          dWUtdGhhdC13cmFwcw==
desired: *unchanged
expect:
  verdict: in-sync
  hidden: [a-long-example-value, YS1sb25nLWV4YW1wbGUtdmFs]
