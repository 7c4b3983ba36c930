"""The classical zero-shot methods: ESZSL, SAE, SynC and CDL."""
