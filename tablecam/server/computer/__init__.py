"""The computer at a served table: playing its sides, and weighing the forces."""
