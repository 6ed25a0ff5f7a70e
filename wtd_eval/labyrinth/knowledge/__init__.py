"""What a View lets one deduce. The players, the measures and the puzzles share it."""
