id: nfs-provisioner-self-link
title: The old NFS provisioner stops provisioning
severity: blocker
affects:
  kubernetes: ">=1.20"
when:
  - {image: nfs-client-provisioner}
symptom: objects have no selfLink, which nfs-client-provisioner needs, so new claims stay Pending
remedy: Replace it with nfs-subdir-external-provisioner; 4.0.2 is confirmed to work.
confidence: confirmed-by-fix
caveat: The feature gate RemoveSelfLink=false postpones this, but only up to 1.23.
sources:
  - https://github.com/kubernetes-sigs/nfs-subdir-external-provisioner/issues/25
  - https://github.com/rancher/rancher/issues/33226
