"""Ansible: the clusters and charts that inventories and playbooks declare."""
