publishers: [cilium]
proven_from: "1.12.0"
proven_to: "1.20.0"
changes:
  - since: "1.14.0"
    old: ipam.operator.clusterPoolIPv4PodCIDR
    new: ipam.operator.clusterPoolIPv4PodCIDRList
    as_item: true
    form: scalar
    fails: ">=1.14.0 <1.19.0"
    example: {ipam: {operator: {clusterPoolIPv4PodCIDR: 10.42.0.0/16}}}
    sources: &v1-14-0
      - https://github.com/cilium/charts/blob/009b5e9/cilium-1.14.0.tgz
  - since: "1.14.0"
    old: ipam.operator.clusterPoolIPv6PodCIDR
    new: ipam.operator.clusterPoolIPv6PodCIDRList
    as_item: true
    form: scalar
    fails: ">=1.14.0 <1.19.0"
    example: {ipam: {operator: {clusterPoolIPv6PodCIDR: "fd01::/104"}}, ipv6: {enabled: true}}
    sources: *v1-14-0
  - since: "1.15.0"
    old: tunnel
    fails: ">=1.15.8 <1.16.0 || >=1.16.2"
    remedy: For disabled, set routingMode to native. For vxlan or geneve, set tunnelProtocol.
    example: {tunnel: geneve}
    sources:
      - https://github.com/rancher/rke2-charts/tree/d83185c93194/assets/rke2-cilium
      - https://github.com/cilium/charts/blob/009b5e9/cilium-1.15.8.tgz
  - since: "1.16.0"
    old: kubeProxyReplacement
    one_of: [strict]
    fails: ">=1.16.0"
    remedy: Set it to true.
    example: {kubeProxyReplacement: strict}
    sources: &rke2
      - https://github.com/rancher/rke2-charts/tree/d83185c93194/assets/rke2-cilium
  - since: "1.16.0"
    old: kubeProxyReplacement
    one_of: [disabled, partial]
    fails: ">=1.16.0"
    remedy: Set it to false.
    example: {kubeProxyReplacement: partial}
    sources: *rke2
  - since: "1.16.0"
    old: encryption.secretName
    new: encryption.ipsec.secretName
    fails: ">=1.16.2"
    example: {encryption: {secretName: own-keys, enabled: true, type: ipsec}}
    sources: &v1-16-2
      - https://github.com/cilium/charts/blob/009b5e9/cilium-1.16.2.tgz
  - since: "1.16.0"
    old: encryption.interface
    remedy: Move it to encryption.ipsec.interface, which charts before 1.20 read.
    fails: ">=1.16.2"
    example: {encryption: {interface: eth7, enabled: true, type: ipsec}}
    sources: *v1-16-2
  - since: "1.16.0"
    old: encryption.keyFile
    remedy: Move it to encryption.ipsec.keyFile.
    fails: ">=1.16.2"
    example: {encryption: {keyFile: own, enabled: true, type: ipsec}}
    sources: *v1-16-2
  - since: "1.16.0"
    old: encryption.mountPath
    remedy: Move it to encryption.ipsec.mountPath.
    fails: ">=1.16.2"
    example: {encryption: {mountPath: /etc/own, enabled: true, type: ipsec}}
    sources: *v1-16-2
  - since: "1.16.0"
    old: proxy.prometheus
    fails: ">=1.16.2"
    remedy: Set enabled and port under envoy.prometheus.
    example: {proxy: {prometheus: {port: "9000"}}}
    sources: *v1-16-2
  - since: "1.16.0"
    old: containerRuntime.integration
    fails: ">=1.16.2"
    remedy: Remove it. For crio, set bpf.autoMount.enabled to false.
    example: {containerRuntime: {integration: crio}}
    sources: *v1-16-2
  - since: "1.16.0"
    old: endpointStatus
    fails: ">=1.16.2"
    remedy: Remove it.
    example: {endpointStatus: {enabled: true, status: policy}}
    sources: *v1-16-2
  - since: "1.16.0"
    old: etcd.managed
    one_of: ["true"]
    fails: ">=1.16.2"
    remedy: The chart no longer runs etcd. Run your own, and list it under etcd.endpoints.
    example: {etcd: {managed: true}}
    sources: *v1-16-2
  - since: "1.17.0"
    old: bgp.enabled
    one_of: ["true"]
    remedy: Use the BGP control plane, under bgpControlPlane.
    example: {bgp: {enabled: true, announce: {podCIDR: true}}}
    sources:
      - https://github.com/cilium/charts/blob/009b5e9/cilium-1.17.0.tgz
  - since: "1.18.0"
    old: enableCiliumEndpointSlice
    one_of: ["true"]
    remedy: Set ciliumEndpointSlice.enabled in its place, and check the rate limits beside that.
    fails: ">=1.18.0"
    example: {enableCiliumEndpointSlice: true}
    sources:
      - https://github.com/cilium/charts/blob/009b5e9/cilium-1.18.0.tgz
  - since: "1.20.0"
    old: encryption.strictMode.enabled
    one_of: ["true"]
    remedy: >-
      Move it to encryption.strictMode.egress, with cidr and allowRemoteNodeIdentities. Otherwise
      strict mode is off.
    example: {encryption: {strictMode: {enabled: true}, enabled: true, type: wireguard}}
    sources: &v1-20-0
      - https://github.com/cilium/charts/blob/009b5e9/cilium-1.20.0.tgz
  - since: "1.20.0"
    old: clustermesh.enableMCSAPISupport
    one_of: ["true"]
    remedy: Set clustermesh.mcsapi.enabled in its place.
    example: {clustermesh: {enableMCSAPISupport: true}}
    sources: *v1-20-0
