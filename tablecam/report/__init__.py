"""The battle report, made from an exported game. It knows no particular game, and no side's secrets."""
