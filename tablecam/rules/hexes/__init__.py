"""What games played in hexes share: the map, moves, and fitting the grid to a mat."""
