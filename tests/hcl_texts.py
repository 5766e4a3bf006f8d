"""Random HCL in many layouts, and random edits of it."""

from migrations.documents.hcl.expressions import Body, Expression, Object, Tuple
from migrations.documents.hcl.parse import body_of
from migrations.documents.values import pointer

NAMES = ("a", "port", "kubelet-arg", "long_name_of_a_key", "image", "zone", "b2", "max_age")
SCALARS = ('"text"', '"é \\"q\\""', '"v${var.x}"', '"$${FLUX}"', "3", "true", "var.y", "null")
VALUES = (
    *("new", 'with "quotes"\n', "", 7, -1.5, False, None, "${var.z}", "ü", [], {}),
    *(["a", 1], {"k": "v", "a.b/c": {"n": [1]}}, [{"x": 1}]),
)


def _comment(dice):
    return dice.choice(["", "", "", " # why", " // a longer reason"])


def _expression(dice, depth, inline=False):
    form = dice.random() if depth < 3 else 0
    if form < 0.5:
        return dice.choice(SCALARS)
    if form < 0.58:
        return f"yamlencode({_expression(dice, depth + 1, inline)})"
    inline, count = inline or dice.random() < 0.4, dice.randrange(4)
    items = [_expression(dice, depth + 1, inline) for _ in range(count)]
    if is_list := form < 0.8:
        brackets, comma = "[]", ","
    else:
        keys = (dice.choice(["{}", '"{}"']).format(each) for each in dice.sample(NAMES, count))
        items = [f"{key} = {item}" for key, item in zip(keys, items, strict=True)]
        brackets, comma = "{}", dice.choice(["", ","])
    if inline:
        return brackets[0] + ", ".join(items) + brackets[1]
    ends = [comma] * (count - 1) + [dice.choice(["", ","]) if is_list else comma]
    lines = (f"{item}{end}{_comment(dice)}\n" for item, end in zip(items, ends, strict=False))
    return f"{brackets[0]}\n{''.join(lines)}{brackets[1]}"


def _body(dice, depth):
    lines = []
    for name in dice.sample(NAMES, dice.randrange(1, 5)):
        form = dice.random()
        if form < 0.2 and depth < 2:
            inner = dice.choice(["{}", "{ a = 1 }", f"{{\n{_body(dice, depth + 1)}}}"])
            lines.append(f"{name} {inner}")
        elif form < 0.35:
            lines.append(
                f"{name} = <<{dice.choice(['-', ''])}EOT\n    a: 1\n\n    b: ${{x}}\n  EOT"
            )
        else:
            lines.append(f"{name} = {_expression(dice, depth)}{_comment(dice)}")
        lines += dice.choice([[], [], [""], ["# note"]])
    return "".join(f"{line}\n" for line in lines)


def random_file(dice):
    return f'resource "kind" "name" {{\n{_body(dice, 0)}}}\n'


def random_operation(dice, text):
    root = body_of(text).at(("resource", "kind", "name"))
    nodes = [e for e in root.walk() if e.path and isinstance(e, Body | Expression)]
    node, value = dice.choice(nodes), dice.choice(VALUES)
    holder = body_of(text).at(node.path[:-1])
    is_entry = node is not root and isinstance(holder, Body | Object | Tuple)
    verb = dice.choice(["add", "replace", "remove", "move"]) if is_entry else "add"
    if verb == "add" and isinstance(node, Body | Object | Tuple):
        key = dice.randint(0, len(node.value)) if isinstance(node, Tuple) else "brand_new_key"
        return {"op": "add", "path": pointer((*node.path, key)), "value": value}
    if verb == "move" and not isinstance(holder, Tuple):
        return {"op": "move", "from": pointer(node.path), "path": pointer((*node.path[:-1], "z"))}
    if verb == "remove":
        return {"op": "remove", "path": pointer(node.path)}
    if text.startswith("<<", node.start):
        value = "c:\n  - 2\n"
    return {"op": "replace", "path": pointer(node.path), "value": value}
