"""Settings, limits, threads, kernels, checkpoints and jobs."""
