apiVersion: v2
name: driftgate
description: See which fields would trigger a Kubernetes update, and approve the exact patch before it is written.
version: 0.1.0
appVersion: 0.1.0
kubeVersion: ">=1.27.0-0"
