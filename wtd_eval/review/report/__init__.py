"""`wtd report`: logs → runs → standings and comparisons → a table, a page, JSON or CSV."""
