# Which variables the Ansible roles for K3s and RKE2 take. compat/ansible_roles.py has the fields.
- name: k3s-ansible
  distribution: k3s
  called: k3s[._](orchestration|server|agent|upgrade)\b
  versions: [k3s_version]
  groups: {cluster: k3s_cluster, server: server, agent: agent}
  group_variables: {server: server_group, agent: agent_group}
  settings:
    - {variable: server_config_yaml, form: yaml, role: server}
    - {variable: agent_config_yaml, form: yaml, role: agent}
    - {variable: extra_server_args, form: flags, role: server, appends: true}
    - {variable: extra_agent_args, form: flags, role: agent, appends: true}
  etcd_with_several_servers_unless: use_external_database
  playbooks: {upgrade: k3s.orchestration.upgrade, configure: k3s.orchestration.site}
  sources: [https://github.com/k3s-io/k3s-ansible/tree/281554e2522a]

- name: xanmanning.k3s
  distribution: k3s
  called: xanmanning\.k3s|ansible-role-k3s
  versions: [k3s_release_version]
  role_variable: k3s_control_node
  settings:
    - {variable: k3s_server, form: mapping, role: server}
    - {variable: k3s_agent, form: mapping}
  etcd_if: k3s_etcd_datastore
  sources: [https://github.com/PyratLabs/ansible-role-k3s/tree/9fb0cd4ea9f6]

- name: lablabs.rke2
  distribution: rke2
  called: lablabs\.rke2|ansible-role-rke2
  versions: [rke2_version]
  groups: {cluster: k8s_cluster, server: masters, agent: workers}
  group_variables: {server: rke2_servers_group_name, agent: rke2_agents_group_name}
  role_variable: rke2_type
  settings:
    - {variable: rke2_data_path, form: key, key: data-dir}
    - {variable: rke2_cni, form: key, key: cni, role: server}
    - {variable: rke2_disable, form: key, key: disable, role: server}
    - {variable: rke2_kube_apiserver_args, form: key, key: kube-apiserver-arg, role: server}
    - {variable: disable_kube_proxy, form: key, key: disable-kube-proxy, role: server}
    - {variable: rke2_cis_profile, form: key, key: profile}
    - {variable: rke2_server_options, form: lines, role: server}
    - {variable: rke2_agent_options, form: lines, role: agent}
    - {variable: rke2_kube_controller_manager_arg, form: key, key: kube-controller-manager-arg, role: server}
    - {variable: rke2_kube_scheduler_arg, form: key, key: kube-scheduler-arg, role: server}
    - {variable: rke2_kubelet_arg, form: key, key: kubelet-arg}
    - {variable: rke2_kube_proxy_arg, form: key, key: kube-proxy-arg}
    - {variable: rke2_disable_cloud_controller, form: key, key: disable-cloud-controller, role: server}
    - {variable: rke2_ingress_controller, form: key, key: ingress-controller, role: server}
  sources: [https://github.com/lablabs/ansible-role-rke2/tree/4f6606660814]

- name: rke2-ansible
  distribution: rke2
  called: rancherfederal|rke2_ansible|^rke2(_server|_agent)?$
  versions: [rke2_install_version, install_rke2_version]
  groups: {cluster: rke2_cluster, server: rke2_servers, agent: rke2_agents}
  settings:
    - {variable: rke2_config, form: mapping}
    - {variable: cluster_rke2_config, form: mapping, appends: true}
    - {variable: group_rke2_config, form: mapping, appends: true}
    - {variable: host_rke2_config, form: mapping, appends: true}
  sources:
    - https://github.com/rancherfederal/rke2-ansible/tree/629e070f4748
    - https://github.com/rancherfederal/rke2-ansible/tree/v1.0.0
