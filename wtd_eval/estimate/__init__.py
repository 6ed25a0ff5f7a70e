"""`wtd estimate`: what an eval will cost, worked out before it is run."""
