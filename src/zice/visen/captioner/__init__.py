"""VisEn's captioner and its training."""
