apiVersion: v2
name: octex
description: OctEx servers by shard group, their router, and the nightly build
version: 0.3.0
appVersion: 0.3.0
kubeVersion: ">=1.27.0-0"
