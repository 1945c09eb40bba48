"""Following tags and the camera from frame to frame, doing work only where something changed."""
