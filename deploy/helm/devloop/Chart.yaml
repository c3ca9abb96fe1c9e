apiVersion: v2
name: devloop
description: DevLoop's five services on a three-node NATS cluster.
version: 0.1.0
appVersion: 0.1.0
kubeVersion: ">=1.27.0-0"
