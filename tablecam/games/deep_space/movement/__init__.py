"""How ships move: plans and their price, the solver, the legal region, docking and towing."""
