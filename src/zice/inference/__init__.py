"""Networks on a CPU, through OpenVINO."""
