"""Subjects that another tool would make out of the files, such as Terraform or Ansible.

Rules read and change them like any other. Each change is then made where the value is written.
"""
