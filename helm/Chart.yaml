apiVersion: v2
name: sortie
description: Runs robot missions written as behavior trees
type: application
version: 0.1.0
appVersion: 0.1.0
kubeVersion: ">=1.25.0-0"
