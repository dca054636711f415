"""One package a method. Engines print nothing and parse nothing."""
