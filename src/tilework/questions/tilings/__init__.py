"""Questions whose answers are tilings: one, all, random, best, or hints towards one."""
