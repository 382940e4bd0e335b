"""A test in versions: one plan, then for each version its own rules, stories and cases."""
