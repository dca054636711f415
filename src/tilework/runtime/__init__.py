"""Settings, limits, threads, child processes, checkpoints and jobs."""
