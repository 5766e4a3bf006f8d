"""Print the JSON Schema of a plan, from the types that write it."""

import json

import msgspec

from planner.model.plan import SCHEMA_VERSION, Plan

if __name__ == "__main__":
    head = {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": f"upgrade-plan: plan.json, format {SCHEMA_VERSION}",
    }
    print(json.dumps(head | msgspec.json.schema(Plan), indent=2))
