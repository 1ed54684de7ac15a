"""Axioms about roles: inclusions, chains, domains, functional roles and keys."""
