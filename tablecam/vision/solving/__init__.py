"""Working out cameras and tags from any number of views, and how far to trust the result.

`views.solve_views` is the way in. It gives each camera a start (`anchoring`, `landmarks`) and then fits all
together (`adjustment`). `placement` measures tags with the cameras so found.
"""
