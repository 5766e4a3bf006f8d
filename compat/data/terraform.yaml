# What the Terraform providers for RKE and Rancher call things. compat/terraform.py has the fields.
sources:
  - https://github.com/rancher/terraform-provider-rke/blob/60bcf0f0c701/docs/resources/cluster.md
  - https://github.com/rancher/terraform-provider-rancher2/blob/v4.1.0/docs/resources/cluster.md
  - https://github.com/hashicorp/terraform-provider-kubernetes/tree/3a33fb6cc605/kubernetes

# From go.mod at each tag of rancher/terraform-provider-rke.
embedded_rke:
  "1.0.0": v1.1.1
  "1.0.1": v1.1.3
  "1.1.0": v1.1.4
  "1.1.1": v1.1.6
  "1.1.2": v1.1.7
  "1.1.3": v1.2.0
  "1.1.4": v1.2.1
  "1.1.5": v1.2.2
  "1.1.6": v1.2.3
  "1.1.7": v1.2.4
  "1.2.0": v1.2.6
  "1.2.1": v1.2.6
  "1.2.2": v1.2.8
  "1.2.3": v1.2.9
  "1.2.4": v1.2.13
  "1.2.5": v1.2.14
  "1.3.0": v1.3.3
  "1.3.1": v1.3.3
  "1.3.2": v1.3.11
  "1.3.3": v1.3.13
  "1.3.4": v1.3.15
  "1.3.5": v1.3.19
  "1.4.0": v1.4.2
  "1.4.1": v1.4.3
  "1.4.2": v1.4.6
  "1.4.3": v1.4.11
  "1.4.4": v1.4.16
  "1.5.0": v1.5.7
  "1.5.1": v1.5.14
  "1.5.2": v1.5.15
  "1.6.0": v1.6.3
  "1.6.1": v1.6.4
  "1.7.0": v1.7.0
  "1.7.5": v1.7.5

renamed:
  cloud_provider.aws_cloud_provider: awsCloudProvider
  cloud_provider.azure_cloud_provider: azureCloudProvider
  cloud_provider.custom_cloud_provider: customCloudProvider
  cloud_provider.openstack_cloud_provider: openstackCloudProvider
  cloud_provider.vsphere_cloud_provider: vsphereCloudProvider
  dns.reverse_cidrs: reversecidrs
  dns.upstream_nameservers: upstreamnameservers
  services.etcd.backup_config.s3_backup_config: s3backupconfig
  services.kube_api: kube-api
  services.kube_controller: kube-controller
  system_images.calico_flex_vol: calico_flexvol
  system_images.canal_flex_vol: canal_flexvol
  system_images.kube_dns: kubedns
  system_images.kube_dns_autoscaler: kubedns_autoscaler
  system_images.kube_dns_sidecar: kubedns_sidecar
  upgrade_strategy.drain_input: node_drain_input

not_for_rke:
  - cert_dir
  - cluster_yaml
  - custom_certs
  - delay_on_creation
  - dind
  - dind_dns_server
  - dind_storage_driver
  - disable_port_check
  - timeouts
  - update_only

repeated: [nodes, private_registries, taints, tolerations, plugins]

can_be_added:
  - kubernetes_version
  - enable_cri_dockerd
  - dns.provider
  - ingress.default_backend
  - ingress.extra_args.*
  - ingress.network_mode
  - ingress.options.*
  - ingress.provider
  - monitoring.provider
  - network.options.*
  - network.plugin
  - services.*.extra_args.*
  - services.*.extra_binds
  - services.*.extra_env
  - services.kube_api.pod_security_policy

beta_resources:
  kubernetes_certificate_signing_request: certificates.k8s.io/v1beta1
  kubernetes_cron_job: batch/v1beta1
  kubernetes_csi_driver: storage.k8s.io/v1beta1
  kubernetes_horizontal_pod_autoscaler_v2beta2: autoscaling/v2beta2
  kubernetes_ingress: extensions/v1beta1
  kubernetes_pod_disruption_budget: policy/v1beta1
