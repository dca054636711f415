"""The tuned broken-profile DP. `docs/architecture.md` has its terms.

Time: about a nanosecond or less for each profile, cell and modulus. Memory: 8 bytes a profile.

offers, needs       the way in: what a question needs, and the sweeps that can give it
choosing, costs     the order, and diagrams or lists; room has how many profiles fit
protocol            what every sweep and every vector does
sums, vector        what is summed: residues, limbs, logarithms for a bound, or least costs
passes, saved_pass  the one forward loop, and its checkpoints
powers              the counts by cost, or by a tile
halves              a board whose halves are mirror images, joined at its middle
rings               a board whose long side wraps, gone round from each profile at the seam
"""
