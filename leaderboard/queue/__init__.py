"""The queue, its worker and the job that scores one entry."""
