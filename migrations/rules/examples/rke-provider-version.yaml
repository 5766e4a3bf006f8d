from: v1.23.10-rancher1-1
to: v1.24.17-rancher1-1
file: main.tf
before: |
  terraform {
    required_providers {
      rke = { source = "rancher/rke", version = "1.3.4" }
    }
  }
  resource "rke_cluster" "lab" {
    kubernetes_version = "v1.23.10-rancher1-1"
    enable_cri_dockerd = true
  }
after: |
  terraform {
    required_providers {
      rke = { source = "rancher/rke", version = "1.4.4" }
    }
  }
  resource "rke_cluster" "lab" {
    kubernetes_version = "v1.24.17-rancher1-1"
    enable_cri_dockerd = true
  }
