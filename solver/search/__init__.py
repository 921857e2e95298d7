"""From arrays to ranked answers: running the network, beam search and ranking."""
