apiVersion: v2
name: sortie
description: Runs robot missions written as behavior trees
type: application
version: 0.2.0
appVersion: 0.2.0
kubeVersion: ">=1.25.0-0"
