"""From a Game to a JointAction and its explanation. `planner_bot.py` has the steps of a turn."""
