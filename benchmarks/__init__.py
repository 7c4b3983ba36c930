"""Speed and memory beside plain baselines: `make bench`."""
