"""What any game of miniatures needs: a unit of length, bases, arcs, sight, counters and dice."""
