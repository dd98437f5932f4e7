"""The rule-based planner: turn context, value weights, controllers and task allocation."""
