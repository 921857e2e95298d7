"""Which parts of a sheet are its problems, their numbers and their answers, and which are neither."""
