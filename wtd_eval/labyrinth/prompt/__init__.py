"""From a View to messages, and from replies and messages back again."""
