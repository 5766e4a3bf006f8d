id: kubelet-cgroup-v1
title: From 1.35 the kubelet does not start on a cgroup v1 host
severity: warning
permanent: true
distributions: [rke2, k3s]
affects:
  kubernetes: ">=1.35"
when:
  - host: os_image
    matching: >-
      ^(Ubuntu (1\d\.|20\.|21\.04)|Debian GNU/Linux (9|10)\b|(Red Hat Enterprise|CentOS|Rocky|AlmaLinux|Oracle)\D*[78]\b)
    known_good: >-
      ^(Ubuntu|Debian GNU/Linux|Red Hat Enterprise|CentOS|Rocky|AlmaLinux|Oracle|Fedora|Arch Linux|openSUSE Tumbleweed|Windows)
    if_absent: >-
      Run `stat -fc %T /sys/fs/cgroup/` on each node, where tmpfs means cgroup v1, or save
      `kubectl get nodes -o yaml` to a file in the scanned paths.
  - {config: kubelet-arg, none_of: [fail-cgroupv1=false, --fail-cgroupv1=false]}
symptom: >-
  the kubelet does not start on a node with cgroup v1, the default before Ubuntu 21.10, Debian 11
  and RHEL 9
remedy: >-
  Before this step, upgrade the operating system, or boot it with
  systemd.unified_cgroup_hierarchy=1. To put that off, add fail-cgroupv1=false to kubelet-arg.
confidence: confirmed-by-fix
caveat: >-
  A Node does not state its cgroup version, so this goes by the default of its operating system.
  failCgroupV1 in a kubelet configuration file is not read.
sources:
  - https://kubernetes.io/docs/concepts/architecture/cgroups/
  - https://github.com/opencontainers/runc/blob/main/docs/cgroup-v2.md
  - https://github.com/NVIDIA/OpenShell/pull/360
