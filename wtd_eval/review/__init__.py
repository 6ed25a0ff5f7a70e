"""From logs and reference players to comparisons, pages and estimates."""
