"""What every service shows of itself: metrics, health, readiness and a log."""
