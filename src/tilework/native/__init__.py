"""Kernels: writing them, compiling them once, and loading them."""
