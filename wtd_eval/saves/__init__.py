"""Games that are played outside Inspect, by a person or over MCP: saved, resumed and logged."""
