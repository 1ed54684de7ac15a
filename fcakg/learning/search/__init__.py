"""The search for a hypothesis, which `driver` runs on a `sample` of the examples.

`paths` lead from the examples into the graph, and `refinement` makes features of them, which the
`pool` keeps. The `beam` joins features by ⊓ and ⊔, `rewriting` changes a tree in one place, and
`mdl` says which hypothesis is best.
"""
