"""Stages of the captioner, and of the study on CUB or AWA2."""
