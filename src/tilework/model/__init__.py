"""Immutable boards, tiles, placements, tilings, symmetries and schedules."""
