"""HCL as a syntax: Terraform's and OpenTofu's .tf, .tofu and .tfvars files.

The API
-------
    root = parse.body_of(source.text)       # a Body. Cached, and raises ParseError.
    node = root.at(path)                    # None if there is nothing at that path
    node.value, node.path                   # its JSON form, and where the document has it
    for block in root.blocks("resource"):   # each Body, however often that type of block stands
        block.labels, block.attributes.get("name"), block.blocks("nodes")

The nodes are in `expressions`. An attribute is an `Expression`: a `Constant`, `Template`,
`Variable`, `Lookup`, `Call`, `Object`, `Tuple`, `Conditional`, `Operator` or `Other`. A block is
a `Body`, under a `Labelled` for each label, and in a `Repeated` if it stands more than once.
Parentheses leave no node. A node that lies inside a `${...}` text has no `path`, and cannot be
edited. `node.walk()` gives a node and all that is in it, such as each `Variable` that it uses.

In a body, a new mapping may be a block or an attribute, so its key has to say which, in the path
or inside the value: `spelling.as_block("kube_api")`, `spelling.as_attribute("extra_args")`. A key
that says neither is refused, unless its value can only be an attribute. Keys that exist, and
those in an object, need no mark. `spelling.another_block(body, "set", value)` gives the path and
value that add one more block of a type, whether the body has none, one or many.

The JSON form
-------------
A file is one document.

    resource "a" "b" { n = 1 }      {"resource": {"a": {"b": {"n": 1}}}}
    set { n = 1 }                   {"set": {"n": 1}}
    set { n = 1 } set { n = 2 }     {"set": [{"n": 1}, {"n": 2}]}
    x = { k = [-1, true, null] }    {"x": {"k": [-1, true, null]}}
    x = { (var.k) = 1 }             {"x": {"${var.k}": 1}}
    x = var.a ? 1 : 2               {"x": "${var.a ? 1 : 2}"}
    x = "v${var.a}\\t$${b}"          {"x": "v${var.a}\\t$${b}"}
    x = yamlencode({ k = 1 })       {"x": {"${yamlencode()}": [{"k": 1}]}}

A string is always a template, so a literal `${` is `$${` and a literal `%{` is `%%{`.
`Constant.literal` has the text without those escapes. A heredoc is a string, without the
indentation that `<<-` strips, and with `\\n` for each line end. A call is a mapping so that its
arguments have paths, except one with `...`, which is a `${...}` text.

A list of blocks becomes a mapping when its second-last block is removed. The editor takes a
pointer in either form: `/set/0/n` and `/set/n` both lead into the only `set` block.
"""
