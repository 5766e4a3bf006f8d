"""Read the Terraform and the Ansible among the files. Neither is imported unless there is some."""

from planner.repository.ansible import marks as ansible
from planner.repository.terraform import marks as terraform
from planner.repository.tool_files import ToolFiles


def read_tools(files: ToolFiles, wanted: str | None) -> None:
    """`wanted` is the cluster that was asked for by name."""
    repository = files.repository
    others = sorted({*repository.texts, *repository.unreadable})
    plain = (each.text for each in repository.manifests if not each.subjects)
    texts = (files.text(each) for each in others if ansible.may_be_inventory(each))
    has_ansible = any(map(ansible.may_declare, plain)) or any(map(ansible.may_declare, texts))
    modules = filter(terraform.is_module_file, (*others, *(e.file for e in repository.manifests)))
    if any(terraform.may_declare(files.text(each)) for each in modules):
        from planner.repository.terraform.project import read_terraform

        read_terraform(files, wanted)
    if has_ansible:
        from planner.repository.ansible.project import read_ansible

        read_ansible(files)
