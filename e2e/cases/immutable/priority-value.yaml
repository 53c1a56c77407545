title: A new priority value needs a recreate.
history:
  - by: tool
    object:
      apiVersion: scheduling.k8s.io/v1
      kind: PriorityClass
      metadata: { name: $NS }
      value: 10
desired:
  apiVersion: scheduling.k8s.io/v1
  kind: PriorityClass
  metadata: { name: $NS }
  value: 20
expect: { verdict: recreate, classes: { value: immutable } }
