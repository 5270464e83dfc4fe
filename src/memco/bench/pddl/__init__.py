"""PDDL: STRIPS domains and problems, an engine that plays them, and their reference plans."""
