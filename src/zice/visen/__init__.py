"""The VisEn paper: its captioner, CUB and AWA2, and their protocol and report."""
