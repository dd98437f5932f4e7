"""The compiled core: engine, protocol, analysis and inner loops. Its source is in ext/."""
