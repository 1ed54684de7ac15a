"""What every package shares: bits, kernels, files, progress, parallel work, budgets and results."""
