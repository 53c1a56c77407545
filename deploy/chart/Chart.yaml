apiVersion: v2
name: driftgate
description: See which fields would trigger a Kubernetes update, and approve the exact patch before it is written.
version: 0.2.0
appVersion: 0.2.0
kubeVersion: ">=1.27.0-0"
