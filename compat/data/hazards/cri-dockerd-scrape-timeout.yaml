id: cri-dockerd-scrape-timeout
title: Early cri-dockerd makes metrics-server's scrapes time out
severity: warning
affects:
  kubernetes: ">=1.21"
  images: {kubernetes_services_sidecar: "<=0.1.80"}
when:
  - {setting: enable_cri_dockerd, one_of: ["true"]}
symptom: >-
  this cri-dockerd collects container statistics one by one, so metrics-server's scrapes time out,
  it never becomes ready, and dockerd can take most of the CPU
remedy: Below 1.24 you can also leave enable_cri_dockerd off.
confidence: confirmed-by-fix
caveat: Slow scrapes and a busy dockerd were still reported on 1.24.4, and no final fix is known.
sources:
  - https://github.com/rancher-archives/rke/issues/2709
  - https://github.com/rancher-archives/rke/issues/2938
  - https://github.com/rancher/rancher/issues/38018
  - https://github.com/rancher/rancher/issues/38816
