name: cilium
provides: network
sources:
  - https://github.com/cilium/cilium/tree/v1.20.2/Documentation/operations/upgrade-warning.rst
images: [cilium, cilium/operator-generic, mirrored-cilium-cilium]
charts:
  - {name: cilium, publishers: [cilium], index: "https://helm.cilium.io/index.yaml"}
owners: [cilium]
rule: one-minor
leaves_from_latest: true
advice: >-
  Set upgradeCompatibility to the Cilium version that was first installed, and do not use Helm's
  --reuse-values.
repository: https://github.com/cilium/cilium
endoflife: cilium
# For 1.15 and 1.19, `tested` is the list from when the line was branched, which Cilium seldom changes.
releases:
  - version: "1.6.12"
    windows:
      - {kind: tested, min: "1.10", max: "1.16", sources: ["https://github.com/cilium/cilium/blob/v1.6.12/Documentation/kubernetes/compatibility.rst"]}
  - version: "1.7.16"
    windows:
      - {kind: tested, min: "1.12", max: "1.17", sources: ["https://github.com/cilium/cilium/blob/v1.7.16/Documentation/kubernetes/compatibility.rst"]}
  - version: "1.8.13"
    windows:
      - {kind: tested, min: "1.12", max: "1.18", sources: ["https://github.com/cilium/cilium/blob/v1.8.13/Documentation/concepts/kubernetes/compatibility.rst"]}
  - version: "1.9.18"
    windows:
      - {kind: tested, min: "1.12", max: "1.19", sources: &s1 ["https://github.com/pluralsh/console/tree/002de1d0a1ff/static/compatibilities/cilium.yaml"]}
      - {kind: chart, min: "1.12", sources: &s2 ["https://github.com/cilium/charts/tree/009b5e958217/index.yaml"]}
  - version: "1.10.20"
    windows:
      - {kind: tested, min: "1.16", max: "1.21", sources: *s1}
      - {kind: chart, min: "1.16", sources: *s2}
  - version: "1.11.20"
    windows:
      - {kind: tested, min: "1.16", max: "1.23", sources: *s1}
      - {kind: chart, min: "1.16", sources: *s2}
  - version: "1.12.19"
    windows:
      - {kind: tested, min: "1.16", max: "1.24", sources: *s1}
      - {kind: chart, min: "1.16", sources: *s2}
  - version: "1.13.18"
    windows:
      - {kind: tested, min: "1.16", max: "1.26", sources: *s1}
      - {kind: chart, min: "1.16", sources: *s2}
  - version: "1.14.19"
    windows:
      - {kind: tested, min: "1.19", max: "1.27", sources: *s1}
      - {kind: chart, min: "1.16", sources: *s2}
  - version: "1.15.19"
    windows:
      - {kind: chart, min: "1.16", sources: *s2}
      - {kind: tested, min: "1.26", max: "1.29", sources: ["https://github.com/cilium/cilium/blob/5d19e95605d6/Documentation/network/kubernetes/compatibility.rst"]}
  - version: "1.16.19"
    windows:
      - {kind: chart, min: "1.21", sources: *s2}
      - {kind: tested, min: "1.27", max: "1.30", sources: ["https://github.com/cilium/cilium/blob/v1.16.8/Documentation/network/kubernetes/compatibility.rst"]}
  - version: "1.17.18"
    windows:
      - {kind: chart, min: "1.21", sources: *s2}
      - {kind: tested, min: "1.29", max: "1.32", sources: ["https://github.com/cilium/cilium/blob/v1.17.6/Documentation/network/kubernetes/compatibility.rst"]}
  - version: "1.18.13"
    windows:
      - {kind: tested, min: "1.30", max: "1.33", sources: ["https://github.com/cilium/cilium/tree/v1.18.14/Documentation/network/kubernetes/compatibility.rst"]}
      - {kind: chart, min: "1.21", sources: *s2}
  - version: "1.19.7"
    windows:
      - {kind: chart, min: "1.21", sources: *s2}
      - {kind: tested, min: "1.31", max: "1.34", sources: ["https://github.com/cilium/cilium/blob/2ba24a2a3d8d/Documentation/network/kubernetes/compatibility.rst"]}
  - version: "1.20.1"
    windows:
      - {kind: chart, min: "1.21", sources: *s2}
changes:
  - version: "1.7.0"
    what: >-
      The selector of the DaemonSet loses a label and cannot be changed in place, and policies can
      now tell other nodes from the local host.
    remedy: >-
      Set agent.keepDeprecatedLabels to true. If you have network policies, read the guide's section
      on enable-remote-node-identity first.
    due: before
    if_bundled: never
    sources:
      - https://github.com/cilium/cilium/blob/v1.7.16/Documentation/install/upgrade.rst
  - version: "1.8.0"
    what: >-
      The agent's probes change in a way that `kubectl apply` refuses, and direct routing
      masquerades all traffic unless it is told the native range.
    remedy: >-
      Set agent.keepDeprecatedProbes to true. With tunnel set to disabled, set native-routing-cidr
      too.
    due: before
    if_bundled: never
    sources:
      - https://github.com/cilium/cilium/blob/v1.8.13/Documentation/operations/upgrade.rst
  - version: "1.9.0"
    what: >-
      Cilium requires its pre-flight check, which pulls the new image on every node and validates
      your network policies.
    remedy: >-
      Install the check, wait until it is ready, and remove it. Without kube-proxy, add
      k8sServiceHost and k8sServicePort to the command. With a private registry, add your image
      values. If it does not become ready, read the log of the Deployment cilium-pre-flight-check.
    due: before
    each_minor: true
    command: |-
      helm install cilium-preflight cilium --repo https://helm.cilium.io --version VERSION -n NAMESPACE \
        --set preflight.enabled=true --set agent=false --set operator.enabled=false &&
        kubectl -n NAMESPACE rollout status daemonset/cilium-pre-flight-check --timeout=10m &&
        kubectl -n NAMESPACE rollout status deployment/cilium-pre-flight-check --timeout=10m &&
        helm uninstall cilium-preflight -n NAMESPACE
    if_bundled: never
    sources:
      - https://github.com/cilium/cilium/blob/v1.9.18/Documentation/operations/upgrade.rst
      - https://github.com/cilium/cilium/blob/v1.17.6/Documentation/operations/upgrade.rst
  - version: "1.9.0"
    what: The chart is rewritten, and most of its values have new names.
    remedy: >-
      Rename your values following the table in the upgrade guide. Most only lose the prefix global,
      agent or config.
    due: before
    only_with: {names: [cilium]}
    sources:
      - https://github.com/cilium/cilium/blob/v1.9.18/Documentation/operations/upgrade.rst
  - version: "1.10.0"
    what: >-
      Cilium now renames other plugins' files in /etc/cni/net.d, and kubeProxyReplacement defaults
      to disabled.
    remedy: >-
      Set cni.exclusive to false if another plugin shares the directory. Set kubeProxyReplacement
      yourself if you rely on it.
    if_bundled: with-values
    sources:
      - https://github.com/cilium/cilium/blob/v1.10.20/Documentation/operations/upgrade.rst
  - version: "1.11.0"
    what: The agent fails if a wildcard in --devices matches no device.
    remedy: Check that every node has a device that matches.
    if_bundled: with-values
    sources:
      - https://github.com/cilium/cilium/blob/v1.11.14/Documentation/operations/upgrade.rst
  - version: "1.12.0"
    what: >-
      The default metrics ports move to 9962 to 9965. In tunnel mode without kube-proxy, requests to
      a Service from outside now always count as coming from world.
    remedy: >-
      Update scrape settings and firewalls. Check the policies that let outside traffic in as
      remote-node.
    sources:
      - https://github.com/cilium/cilium/blob/v1.12.7/Documentation/operations/upgrade.rst
  - version: "1.13.0"
    what: The agent no longer starts with DSR or hybrid load balancing in tunnel mode.
    remedy: If you use a tunnel, set loadBalancer.mode to snat.
    if_bundled: with-values
    sources:
      - https://github.com/cilium/cilium/blob/v1.13.0/Documentation/operations/upgrade.rst
  - version: "1.14.0"
    what: >-
      A deny policy now always wins over an allow policy, also for CIDRs, and DNS policies honour
      the TTL of each answer.
    remedy: >-
      Check the CIDR policies that overlap. In a Cluster Mesh, upgrade clustermesh-apiserver in
      every cluster before the agents.
    sources:
      - https://github.com/cilium/cilium/blob/751fc715b94a/Documentation/operations/upgrade.rst
  - version: "1.14.0"
    what: Cilium now reads v1beta1 of ReferenceGrant.
    remedy: Upgrade the Gateway API's CRDs to 0.6.
    due: before
    when:
      - {object: Gateway, under: /spec, key_matching: ^gatewayClassName$, one_of: [cilium]}
    sources:
      - https://github.com/cilium/cilium/blob/751fc715b94a/Documentation/operations/upgrade.rst
  - version: "1.15.0"
    what: The value tunnel is gone, and a CiliumNetworkPolicy can no longer match reserved:init.
    remedy: >-
      Replace tunnel: disabled with routingMode: native, and any other tunnel with tunnelProtocol.
      Turn such policies into CiliumClusterwideNetworkPolicies.
    sources:
      - https://github.com/cilium/cilium/blob/5d19e95605d6/Documentation/operations/upgrade.rst
  - version: "1.15.0"
    what: Cilium now reads v1 of the Gateway API.
    remedy: Install CRDs of the Gateway API that serve v1.
    due: before
    when:
      - {object: Gateway, under: /spec, key_matching: ^gatewayClassName$, one_of: [cilium]}
    sources:
      - https://github.com/cilium/cilium/blob/5d19e95605d6/Documentation/operations/upgrade.rst
  - version: "1.16.0"
    what: Cilium now reads v1 of GRPCRoute.
    remedy: Install the GRPCRoute CRD that serves v1, and write your GRPCRoutes as v1.
    due: before
    when:
      - {object: Gateway, under: /spec, key_matching: ^gatewayClassName$, one_of: [cilium]}
    sources:
      - https://github.com/cilium/cilium/blob/v1.16.8/Documentation/operations/upgrade.rst
  - version: "1.16.0"
    what: >-
      The chart takes only true or false for kubeProxyReplacement, and Envoy gets a DaemonSet of its
      own unless upgradeCompatibility is 1.15 or older.
    remedy: >-
      Change strict to true, and disabled or partial to false. Move the encryption options keyFile,
      mountPath, secretName and interface under encryption.ipsec. With IPsec, put a + in the key's
      secret, for per-tunnel keys.
    if_bundled: with-values
    sources:
      - https://github.com/cilium/cilium/blob/v1.16.8/Documentation/operations/upgrade.rst
      - https://github.com/cilium/cilium/blob/v1.16.8/install/kubernetes/cilium/templates/cilium-configmap.yaml
  - version: "1.16.0"
    what: >-
      In a CiliumNetworkPolicy, an empty list such as fromEndpoints: [] now selects nothing.
    remedy: Check your policies for empty lists. If they use toFQDNs, be on 1.15.6 or later first.
    sources:
      - https://github.com/cilium/cilium/blob/v1.16.8/Documentation/operations/upgrade.rst
  - version: "1.16.0"
    what: A CiliumLoadBalancerIPPool no longer has cidrs.
    remedy: Rename spec.cidrs to spec.blocks.
    due: before
    when:
      - {object: CiliumLoadBalancerIPPool, under: /spec, key_matching: ^cidrs$}
    sources:
      - https://github.com/cilium/cilium/blob/v1.16.8/Documentation/operations/upgrade.rst
  - version: "1.16.0"
    what: A CiliumLoadBalancerIPPool now hands out its first and last address by default.
    remedy: To keep those addresses unused, turn allowFirstLastIPs off before the upgrade.
    when:
      - {object: CiliumLoadBalancerIPPool}
    sources:
      - https://github.com/cilium/cilium/blob/v1.16.8/Documentation/operations/upgrade.rst
  - version: "1.17.0"
    what: >-
      The metallb-bgp mode, Consul, the etcd that Cilium managed and WireGuard's userspace fallback
      are gone. A cluster's name may have at most 32 lower-case letters, digits and dashes.
    remedy: >-
      If you use one of those, move off it first: for BGP, to Cilium's BGP control plane. Check
      cluster.name.
    if_bundled: with-values
    sources:
      - https://github.com/cilium/cilium/blob/v1.17.6/Documentation/operations/upgrade.rst
  - version: "1.18.0"
    what: Cilium needs Linux 5.10 or later, or an equivalent such as the 4.18 of RHEL 8.6.
    remedy: >-
      Check the kernel of every node, and upgrade those that are older. With IPsec, also follow the
      steps for 1.18 in Cilium's IPsec guide.
    due: before
    command: |-
      kubectl get nodes -o custom-columns=NAME:.metadata.name,KERNEL:.status.nodeInfo.kernelVersion
    sources:
      - https://github.com/cilium/cilium/blob/228a293646c4/Documentation/operations/upgrade.rst
      - https://github.com/cilium/cilium/blob/228a293646c4/Documentation/operations/system_requirements.rst
  - version: "1.19.0"
    what: CiliumBGPPeeringPolicy is gone, with the control plane that read it.
    remedy: >-
      Describe the same peering with CiliumBGPClusterConfig, CiliumBGPPeerConfig and
      CiliumBGPAdvertisement.
    due: before
    when:
      - {object: CiliumBGPPeeringPolicy}
    sources:
      - https://github.com/cilium/cilium/blob/2ba24a2a3d8d/Documentation/operations/upgrade.rst
  - version: "1.19.0"
    what: >-
      In a Cluster Mesh, policies now select only the local cluster by default. The policy fields
      fromRequires and toRequires are gone.
    remedy: >-
      Name the other clusters in policies that cross clusters, and rewrite those that use the two
      fields.
    sources:
      - https://github.com/cilium/cilium/blob/2ba24a2a3d8d/Documentation/operations/upgrade.rst
  - version: "1.20.0"
    what: Kafka policies and Envoy's Go extensions are gone.
    remedy: >-
      Before the upgrade, remove every rules section with kafka, l7 or l7proto from your Cilium
      policies.
    sources:
      - https://github.com/cilium/cilium/blob/1c47b4ba565f/Documentation/operations/upgrade-current.inc
  - version: "1.20.0"
    what: CiliumNodeConfig is no longer served as cilium.io/v2alpha1.
    remedy: Change its apiVersion to cilium.io/v2.
    due: before
    when:
      - {object: CiliumNodeConfig, key_matching: ^apiVersion$, one_of: [cilium.io/v2alpha1]}
    sources:
      - https://github.com/cilium/cilium/blob/1c47b4ba565f/Documentation/operations/upgrade-current.inc
  - version: "1.20.0"
    what: Cilium needs the Gateway API 1.6.1 or later.
    remedy: >-
      Back up your TLSRoutes, then upgrade the Gateway API's CRDs. If you have TLSRoutes, take their
      CRD from the experimental channel: with the standard one they can no longer be read.
    due: before
    when:
      - {object: Gateway, under: /spec, key_matching: ^gatewayClassName$, one_of: [cilium]}
    sources:
      - https://github.com/cilium/cilium/blob/1c47b4ba565f/Documentation/operations/upgrade-current.inc
