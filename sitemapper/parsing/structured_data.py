"""JSON-LD that no search engine can use."""

import json
import re

_WRAPPING = re.compile(r"^\s*(?:(?://|/\*)\s*)?<!\[CDATA\[(?:\s*\*/)?|(?:(?://|/\*)\s*)?\]\]>(?:\s*\*/)?\s*$")


def fault_of_json_ld(text: str) -> str | None:
    try:
        data = json.loads(_WRAPPING.sub("", text) if "CDATA" in text else text)
    except json.JSONDecodeError as error:
        return f"it is not valid JSON: {error.msg.removesuffix(' at').lower()}"
    except (RecursionError, ValueError):
        return "it is not valid JSON"
    for item in data if isinstance(data, list) else [data]:
        if not isinstance(item, dict):
            return "it is no JSON object"
        if "@context" not in item:
            return "it has no @context"
        if not item.keys() & {"@type", "type", "@graph", "@id"}:
            return "it has no @type"
    return None
