"""Ansible's INI inventory as a syntax. Its one document has the form of a YAML inventory.

    lone                            {"ungrouped": {"hosts": {"lone": {}}},
    [server]                         "server": {
    n[1:3] port=22 zone="a b"            "hosts": {"n[1:3]": {"port": 22, "zone": "a b"}},
    [server:vars]
    cni = calico                         "vars": {"cni": "calico"}},
    [cluster:children]               "cluster": {
    server                               "children": {"server": {}}}}

A host is named as it is written, with its range or port. A group has only the keys that it has
sections for. A value that is a Python literal is taken as one, as Ansible does: `True` is a bool,
and `true` is a string. In a `:vars` section a `#` is a part of any other value. If a key is set
twice, the later one wins.

A variable can be replaced or removed, and so can any part of its value. It can be added to a host
or to a `:vars` section that is there.
"""
