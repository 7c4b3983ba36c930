"""The files of CUB, AWA2 and Xian et al.'s splits."""
