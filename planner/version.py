"""The version of this tool. The build reads it from here."""

TOOL_VERSION = "0.1.0"
