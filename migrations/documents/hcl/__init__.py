"""HCL as a syntax: Terraform's and OpenTofu's .tf, .tofu and .tfvars files.

A file is one document, in this JSON form:

    resource "a" "b" { n = 1 }      {"resource": {"a": {"b": {"n": 1}}}}
    set { n = 1 }                   {"set": {"n": 1}}
    set { n = 1 } set { n = 2 }     {"set": [{"n": 1}, {"n": 2}]}
    x = { k = [-1, true, null] }    {"x": {"k": [-1, true, null]}}
    x = { (var.k) = 1 }             {"x": {"${var.k}": 1}}
    x = var.a ? 1 : 2               {"x": "${var.a ? 1 : 2}"}
    x = "v${var.a}\\t$${b}"          {"x": "v${var.a}\\t$${b}"}
    x = yamlencode({ k = 1 })       {"x": {"${yamlencode()}": [{"k": 1}]}}

A string is always a template, so a literal `${` is `$${` and a literal `%{` is `%%{`. A heredoc is
a string, without the indentation that `<<-` strips, and with `\\n` for each line end. A call is a
mapping, so that its arguments have paths. What lies inside a `${...}` text cannot be edited.
"""
