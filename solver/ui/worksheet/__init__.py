"""The Worksheet tab."""
