"""The sweep by diagrams: its plans, and the ways back.

sweep               follows a schedule through its diagrams; equal ones show that a slice repeats
rounding            starts from all combinations of patterns, where nearly all occur
stretches           cuts a slice into stretches, by estimated cost
planner, plan       record once the additions of profiles that differ only in passive keys
replay_kernels      runs a plan on up to 64 passive patterns at once, as SIMD lanes
walk_back           the vector before each plan, for backtrace (samples) and witness (least costs)
long_costs          the least cost at a huge length
"""
