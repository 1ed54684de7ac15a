"""The four metrics of a class hierarchy: section 4.2 of the paper."""
