"""The tuned broken-profile DP. `docs/architecture.md` explains how its files fit together.

Time: about a nanosecond or less for each profile, cell and modulus. Memory: 8 bytes a profile.
"""
