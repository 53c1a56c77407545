import { NO_TEXTS, type Texts } from "./inputs";

const desired = `# What an operator builds on every pass. It never equals the live object,
# so the operator updates it for ever. Only one difference is real.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: cart
  namespace: shop
spec:
  replicas: 2
  selector:
    matchLabels: { app: cart }
  template:
    metadata:
      labels: { app: cart }
    spec:
      containers:
        - name: cart
          image: registry.example/cart:2.1.0
          env: []
          ports:
            - containerPort: 8080
          resources:
            requests: { cpu: "0.5", memory: 1024Mi }
`;

const observed = `apiVersion: apps/v1
kind: Deployment
metadata:
  name: cart
  namespace: shop
  managedFields:
    - manager: cart-operator
      operation: Update
      fieldsV1: { "f:spec": { "f:selector": {} } }
    - manager: kube-controller-manager
      operation: Update
      subresource: scale
      fieldsV1: { "f:spec": { "f:replicas": {} } }
spec:
  replicas: 5
  revisionHistoryLimit: 10
  selector:
    matchLabels: { app: cart }
  template:
    metadata:
      labels: { app: cart }
    spec:
      containers:
        - name: cart
          image: registry.example/cart:2.1.0
          imagePullPolicy: IfNotPresent
          ports:
            - { containerPort: 8080, protocol: TCP }
          resources:
            requests: { cpu: 500m, memory: 1Gi }
      dnsPolicy: ClusterFirst
      restartPolicy: Always
`;

export const EXAMPLE: Texts = { ...NO_TEXTS, desired, observed };
