"""The search for a hypothesis, which `rounds` drives.

- What it is judged by: `sample` (the examples as bits), `evidence` and `prices` (the loss), and
  `effort` (the work that is left).
- Where `features` come from: `paths` lead to `sites`, where `endings` and `thresholds` close them,
  and the `stock` keeps the best.
- How they become hypotheses: `climbing` joins them, `variants` changes one place, and `factoring`
  and `narrowing` give the result its last form.
"""
