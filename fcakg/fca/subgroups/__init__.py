"""Subgroup discovery: the concepts in which a target is highest."""
