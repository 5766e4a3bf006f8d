"""What the files hold: objects, builds, and what deployers install and sync."""
