"""The parts of write_performance.py."""
