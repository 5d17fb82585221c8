"""The house rules, one to a module. `turns` and `options` call them at the moments they affect."""
