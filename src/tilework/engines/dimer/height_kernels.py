"""The Markov chain on height functions."""

from tilework.arrays import I8, I32
from tilework.native.kernel import Kernel


@Kernel
def sweep(heights: I32, inner: I8, rows: int, cols: int, coins: I8, sweeps: int) -> int:
    """Set each inner vertex as high or as low as its neighbours allow: even ones, then odd ones."""
    for turn in range(2 * sweeps):
        parity, first_coin = turn % 2, turn // 2 * rows * cols
        side, upright = (3, 1) if parity == 0 else (1, 3)
        for row in range(1, rows - 1):
            for at in range(row * cols + 1 + (row + 1 + parity) % 2, (row + 1) * cols - 1, 2):
                left, right = heights[at - 1], heights[at + 1]
                above, below = heights[at - cols], heights[at + cols]
                high = min(min(left, right) + side, min(above, below) + upright)
                low = max(max(left, right) + side, max(above, below) + upright) - 4
                chosen = low + (high - low) * (coins[first_coin + at] & 1)
                heights[at] = chosen if inner[at] else heights[at]
    return 0
