"""What a worker holds, its drift, and teaching a coding agent."""
