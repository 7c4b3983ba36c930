"""The report on CUB or AWA2."""
