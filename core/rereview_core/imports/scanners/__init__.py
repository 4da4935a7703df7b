"""What scanners, compilers and test runners print."""
