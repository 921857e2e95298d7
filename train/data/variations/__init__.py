"""New training problems made from real ones, so that some of their numbers go unused."""
