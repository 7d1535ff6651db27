apiVersion: v2
name: loam
description: A Kubernetes operator for Terraform and OpenTofu
type: application
version: 0.1.0
kubeVersion: ">=1.31.0-0"
